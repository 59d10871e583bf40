"""What reading a page yields."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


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


DECLARED = frozenset({Way.LINK_TAG, Way.HEADER})
# The site itself offers these as its feeds.
OFFERED = DECLARED | {Way.LISTING, Way.PLATFORM, Way.GUESS}


SAYS_FEED = "!"  # ends the family of listed links whose text or icon says that they are feeds


class Candidate(NamedTuple):
    url: str
    way: Way
    family: str = ""  # set on long shots: look-alike addresses that are given up together


class Link(NamedTuple):
    url: str
    score: int
    to_feeds: bool = False  # it promises a feed or a listing of feeds
    groups: int = 0  # those it has from the page that links to it
    found_on: str = ""
    forced: bool = False  # stored whatever the limits say


@dataclass
class Finds:
    links: list[Link] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    guesses: list[Candidate] = field(default_factory=list)  # for when no declared feed works
    listing: bool = False
    refresh: str | None = None
    truncated: bool = False
