"""When two entries are one entry, and when two feeds are one feed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from xxhash import xxh32_digest

from feedspider.model.entries import Entry

KEY_BYTES = 4
SKETCH_ENTRIES = 25

_SCHEME = re.compile(r"^https?://(?:www\.)?")
_NOT_WORD = re.compile(r"[\W_]+")
_FORMAT_WORDS = re.compile(r"\b(?:(?:rss|atom|rdf|json|xml) ?(?:\d(?:\.\d+)?)?|feed|full text|excerpts?)\b")


class Likeness(NamedTuple):
    """As much of a feed as it takes to recognise its twin."""

    title: str
    home: str
    sketch: bytes
    last_entry: int


def bare(address: str) -> str:
    return _SCHEME.sub("", address).rstrip("/")


def hashed(*parts: object) -> bytes:
    return xxh32_digest("\n".join(map(str, parts)).encode())


def unpack(keys: bytes) -> list[bytes]:
    return [keys[at : at + KEY_BYTES] for at in range(0, len(keys), KEY_BYTES)]


def content_key(entry: Entry) -> bytes:
    """What an entry keeps from one format to another, where its id and its date often change."""
    title = _NOT_WORD.sub("", entry.title.casefold())
    return hashed(bare(entry.url), title if title or entry.url else entry.id or entry.summary[:100])


def sketch_of(entries: Sequence[Entry], home: str = "") -> bytes:
    """A notice such as "No current alerts" has no page of its own, and says as little of a feed as no entry would."""
    if len(entries) < 3 and all(bare(entry.url) == bare(home) or "/" not in bare(entry.url) for entry in entries):
        return b""
    return b"".join(map(content_key, entries[:SKETCH_ENTRIES]))


def plain_title(title: str) -> str:
    return _NOT_WORD.sub("", _FORMAT_WORDS.sub("", title.casefold()))


def are_twins(one: Likeness, other: Likeness) -> bool:
    """Whether two feeds are one stream. A wrong yes loses a feed, so doubt means no."""
    first, second = unpack(one.sketch), unpack(other.sketch)
    size = min(len(first), len(second))
    title, other_title = plain_title(one.title), plain_title(other.title)
    same_home = bare(one.home) == bare(other.home)
    if len(set(first) & set(second)) < min(size, 2) or not size:
        return False
    same_top = set(first[:size]) == set(second[:size])
    if title != other_title:
        # "Blog" and "Physics - Blog" are a whole and its part, even while all the posts are on physics.
        part = title and other_title and (title in other_title or other_title in title)
        return same_top and same_home and not part and size >= (3 if len(first) == len(second) else 10)
    if same_top:
        same_length = len(first) == len(second)
        return size >= (1 if same_home and same_length else 3 if same_home or same_length else 8)
    # Fetched at different times: one has newer entries on top, and the other's follow without a break to its end.
    newer, older = (first, second) if one.last_entry > other.last_entry else (second, first)
    if not same_home or one.last_entry == other.last_entry or older[0] not in newer:
        return False
    rest = newer[newer.index(older[0]) :]
    return len(rest) >= 3 and set(rest) == set(older[: len(rest)])
