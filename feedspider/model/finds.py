"""What reading a page yields."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

MAX_CANDIDATES = 2000  # of a site


class Way(StrEnum):
    """How a feed was found: its `found_by`."""

    LINK_TAG = "link tag"
    HEADER = "link header"
    ANCHOR = "anchor"
    LISTING = "listing"
    TEXT = "text"
    BUTTON = "subscribe button"
    OPML = "opml"
    PLATFORM = "platform"
    GUESS = "guess"
    CRAWL = "crawl"  # fetched as a page, and it turned out to be a feed
    HAND = "hand"
    ARCHIVE = "archive"
    SUBSTITUTE = "substitute"  # chosen for a site that has no feed


DECLARED = frozenset({Way.LINK_TAG, Way.HEADER})
# The site itself offers these as its feeds.
OFFERED = DECLARED | {Way.LISTING, Way.PLATFORM, Way.GUESS, Way.SUBSTITUTE}


class Candidate(NamedTuple):
    """An address that may be a feed.

    A family is the addresses that one template has made, such as /out?c=1 and /out?c=2. Only long shots have one: when
    a few of a family prove not to be feeds, the rest are not tried.
    """

    url: str
    way: Way
    family: str = ""
    says_feed: bool = False  # a listed long shot whose text, icon or address says "feed": it is never given up
    as_written: str = ""  # the address with its session ids and campaign tags, if it had any: to try if `url` fails
    spare: bool = False  # by its platform's rule it is a twin, or for comments


class Link(NamedTuple):
    url: str
    score: int
    to_feeds: bool = False  # it promises a feed or a listing of feeds
    groups: frozenset[str] = frozenset()  # besides those of its address
    found_on: str = ""
    forced: bool = False  # stored whatever the limits say
    tries: int = 0


@dataclass(frozen=True, slots=True)
class Finds:
    links: list[Link] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    guesses: list[Candidate] = field(default_factory=list)  # for when no declared feed works
    folder: str = ""  # the address of a blog's or a newsroom's folder, if the page is in one and declares no feed
    listing: bool = False
    refresh: str | None = None
    truncated: bool = False
    nofollow: bool = False
    newsroom: int | None = None  # how good a substitute for a feed the page is, if it was looked at for that
    sitemaps: tuple[str, ...] = ()  # those that its robots.txt names
