"""Scrapy's download stats, without writing out each request to measure it, which takes a fortieth of a crawl's time."""

from scrapy import Request
from scrapy.downloadermiddlewares import stats


class DownloaderStats(stats.DownloaderStats):
    def process_request(self, request: Request) -> None:  # type: ignore[override]
        size = len(request.url) + stats.get_header_size(request.headers) + len(request.body)
        self.stats.inc_value("downloader/request_count")
        self.stats.inc_value(f"downloader/request_method_count/{request.method}")
        self.stats.inc_value("downloader/request_bytes", size)
