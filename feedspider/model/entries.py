"""What one download of a feed holds."""

from dataclasses import dataclass
from typing import NamedTuple

from feedspider.web.html import sanitised, text_of

MAX_ENTRIES = 20_000
MAX_TITLE = 300
MAX_SUMMARY = 1000
MAX_ID = 1000
WORDPRESS_API = "wp api"  # as a feed's generator
MAX_NAMES = 100  # authors, categories or enclosures of an entry
_MARKUP_FOR_A_SUMMARY = 50_000


class Enclosure(NamedTuple):
    url: str
    type: str = ""
    length: int | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """Its text is kept as the feed's own HTML, since most entries are known already and are never shown."""

    id: str
    url: str
    title: str
    teaser_html: str = ""
    issued: int = 0  # Unix time, or 0
    updated: int = 0
    body_html: str = ""
    base: str = ""  # for the links in its HTML
    authors: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    enclosures: tuple[Enclosure, ...] = ()
    event: bool = False

    @property
    def published(self) -> int:
        return self.issued or self.updated

    @property
    def html(self) -> str:
        return self.body_html or self.teaser_html

    @property
    def summary(self) -> str:
        text = text_of(self.teaser_html[:_MARKUP_FOR_A_SUMMARY]) or text_of(self.body_html[:_MARKUP_FOR_A_SUMMARY])
        return text[:MAX_SUMMARY]

    @property
    def content(self) -> str:
        return sanitised(self.html, self.base) if self.html else ""

    @property
    def audio(self) -> bool:
        return any("audio" in enclosure.type for enclosure in self.enclosures)


@dataclass(frozen=True, slots=True)
class ParsedFeed:
    format: str
    title: str
    home: str
    language: str
    ttl: int  # seconds
    entries: list[Entry]  # newest first
    description: str = ""
    categories: tuple[str, ...] = ()
    built: int = 0  # the feed's own date
    generator: str = ""
    older_page: str = ""  # where it says that its older entries are
    moved_to: str = ""  # where it says that it has moved
    better_source: str = ""  # of a page: its address in WordPress's API
    cut_short: bool = False  # it breaks off, so entries may be missing
