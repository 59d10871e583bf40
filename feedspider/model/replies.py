"""What a request came back with."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from feedspider.model.failures import Failure

# Some addresses serve a page or a feed, whichever is preferred.
ACCEPT_FEED = (
    "application/rss+xml,application/atom+xml,application/feed+json,application/rdf+xml;q=0.9,"
    "application/xml;q=0.9,text/xml;q=0.9,application/json;q=0.8,text/html;q=0.7,*/*;q=0.5"
)
ACCEPT_PAGE = "text/html,application/rss+xml,application/atom+xml,application/feed+json,application/xml;q=0.9,*/*;q=0.8"

_CHARSET = re.compile(r"""charset=["']?([\w.:-]+)""")


class Reply(Struct, frozen=True):
    url: str
    status: int = 0
    headers: Mapping[str, str] = {}  # names in lower case, values as Latin-1
    body: bytes = b""
    failure: Failure | None = None
    location: str = ""  # where it redirects to
    requested: bool = False  # a request went out, so the lane must rest
    wait: float = 0  # the least seconds before the job is tried again
    cookies: Sequence[str] = ()  # the Set-Cookie lines, which cannot be joined

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "").lower()

    @property
    def charset(self) -> str | None:
        label = _CHARSET.search(self.content_type)
        return label[1] if label else None

    @property
    def permanent(self) -> bool:
        return self.status in (301, 308)
