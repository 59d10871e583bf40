"""Where Common Crawl keeps its files, and the pace that it asks for."""

from collections.abc import Callable

from feedspider.config import Config
from feedspider.model.common_crawl import Extent
from feedspider.net.ranges import NotThere, Part, Ranges
from feedspider.read.archives.cdx import newest_crawl

PACE = 0.55  # seconds between requests, as in Common Crawl's own client
_DATA = "https://data.commoncrawl.org"
_CRAWLS = "https://index.commoncrawl.org"
_MAX_LIST_BYTES = 2_000_000


class Service(Ranges):
    def __init__(self, config: Config, warn: Callable[[str], None]) -> None:
        super().__init__(config, PACE, warn)
        own = config.common_crawl_url.rstrip("/")
        self._data, self._crawls = own or _DATA, own or _CRAWLS

    def newest_crawl(self) -> str:
        return newest_crawl(self.whole(f"{self._crawls}/collinfo.json", _MAX_LIST_BYTES))

    def table(self, crawl: str, offset: int, length: int) -> Part:
        try:
            return self.part(self._in_index(crawl, "cluster.idx"), offset, length)
        except NotThere as error:
            raise NotThere(f"there is no index of {crawl}: {error}") from None

    def blocks(self, crawl: str, extent: Extent) -> bytes:
        return self.part(self._in_index(crawl, extent.file), extent.offset, extent.length).body

    def record(self, extent: Extent) -> bytes:
        return self.part(f"{self._data}/{extent.file}", extent.offset, extent.length).body

    def _in_index(self, crawl: str, file: str) -> str:
        return f"{self._data}/cc-index/collections/{crawl}/indexes/{file}"
