"""When two entries are one entry, and when two feeds are one feed."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from xxhash import xxh32_digest

if TYPE_CHECKING:  # it brings the HTML parsers, which the commands that only read do not need
    from feedspider.model.entries import Enclosure, Entry

KEY_BYTES = 4
SKETCH_ENTRIES = 25

_SCHEME = re.compile(r"^https?://(?:www\.)?")
_NOT_WORD = re.compile(r"[\W_]+")
_FORMAT_WORDS = re.compile(r"\b(?:(?:rss|atom|rdf|json|xml) ?(?:\d(?:\.\d+)?)?|feed|full text|excerpts?)\b")
_EMPTY_WORDS = frozenset(
    ["", *"all the of on from for latest recent newest new posts entries articles items content syndication".split()]
)


class Likeness(NamedTuple):
    """As much of a feed as it takes to recognise its twin."""

    title: str
    home: str
    sketch: bytes
    last_entry: int
    cut_short: bool = False


def bare(address: str) -> str:
    return _SCHEME.sub("", address).rstrip("/")


def _page(address: str) -> str:
    """Some sites answer to every path with and without their script's name."""
    return bare(address).replace("/index.php", "")


def hashed(*parts: object) -> bytes:
    return xxh32_digest("\n".join(map(str, parts)).encode())


def unpack(keys: bytes) -> list[bytes]:
    return [keys[at : at + KEY_BYTES] for at in range(0, len(keys), KEY_BYTES)]


def content_key(entry: "Entry") -> bytes:
    """What an entry keeps from one format to another, where its id and its date often change."""
    title = _NOT_WORD.sub("", entry.title.casefold())
    files = [bare(each.url).partition("?")[0] for each in entry.enclosures if not _is_a_picture(each)]
    return hashed(_page(entry.url), title if title or entry.url else entry.id or entry.summary[:100], *files[:1])


def _is_a_picture(enclosure: "Enclosure") -> bool:
    return not enclosure.type.startswith(("audio", "video", "application"))


def sketch_of(entries: Sequence["Entry"], home: str = "") -> bytes:
    """A notice such as "No current alerts" has no page of its own, and says as little of a feed as no entry would."""
    if len(entries) < 3 and all(bare(entry.url) == bare(home) or "/" not in bare(entry.url) for entry in entries):
        return b""
    return b"".join(map(content_key, entries[:SKETCH_ENTRIES]))


def plain_title(title: str) -> str:
    return _NOT_WORD.sub("", _FORMAT_WORDS.sub("", title.casefold()))


def naming_words(title: str, home: str = "") -> set[str]:
    """Those that say what a feed is about, and not whose it is or that it is a feed."""
    words = set(_NOT_WORD.split(_FORMAT_WORDS.sub("", title.casefold()))) - _EMPTY_WORDS
    return words - set(_NOT_WORD.split(bare(home).partition("/")[0]))


def are_twins(one: Likeness, other: Likeness) -> bool:
    """Whether two feeds are one stream. A wrong yes loses a feed, so doubt means no."""
    first, second = unpack(one.sketch), unpack(other.sketch)
    size = min(len(first), len(second))
    if not size or len(set(first) & set(second)) < min(size, 2):
        return False
    if set(first[:size]) == set(second[:size]):
        return size >= _entries_to_agree(one, other)
    is_comparable = plain_title(one.title) == plain_title(other.title) and _page(one.home) == _page(other.home)
    if not is_comparable or one.last_entry == other.last_entry:
        return False
    return _continues(first, second) if one.last_entry > other.last_entry else _continues(second, first)


def _entries_to_agree(one: Likeness, other: Likeness) -> float:
    same_home = _page(one.home) == _page(other.home)
    same_length = len(one.sketch) == len(other.sketch) or one.cut_short or other.cut_short
    if plain_title(one.title) == plain_title(other.title):
        return 1 if same_home and same_length else 3 if same_home or same_length else 8
    if not same_home or _name_different_things(one, other):
        return math.inf
    return 3 if same_length else 10


def _name_different_things(one: Likeness, other: Likeness) -> bool:
    """As "North County" and "South County" do, or "Blog" and "Physics - Blog", even while they hold the same."""
    is_unnamed = not naming_words(one.title) or not naming_words(other.title)
    return not is_unnamed and naming_words(one.title, one.home) != naming_words(other.title, other.home)


def _continues(newer: list[bytes], older: list[bytes]) -> bool:
    """Fetched at different times: one has newer entries on top, and the other's follow without a break to its end."""
    if older[0] not in newer:
        return False
    rest = newer[newer.index(older[0]) :]
    return len(rest) >= 3 and set(rest) == set(older[: len(rest)])
