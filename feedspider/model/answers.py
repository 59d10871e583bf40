"""What a reply turned out to be, once it has been read. A decision matches on these."""

from typing import NamedTuple

from feedspider.model.failures import Failure
from feedspider.model.finds import Finds


class Failed(NamedTuple):
    failure: Failure
    status: int = 0
    wait: float = 0  # as the server or the downloader asks
    requested: bool = True


class Redirect(NamedTuple):
    target: str
    permanent: bool = False
    cookies: tuple[str, ...] = ()  # Set-Cookie lines


class Html(NamedTuple):
    finds: Finds


class Opml(NamedTuple):
    finds: Finds


Answer = Failed | Redirect | Html | Opml
