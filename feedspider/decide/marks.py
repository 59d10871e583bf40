"""What is remembered of an entry: a short hash of each thing that can tell it from another."""

import re
import struct
from collections.abc import Iterable
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from feedspider.model.entries import Entry
from feedspider.web.html import words_of

_PACKED = struct.Struct("<I3s3sHHBB")
_ORIGIN = re.compile(r"^https?://[^/?#]*")
_NOT_WORD = re.compile(r"[\W_]+")
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_NOT_DIGITS = bytes(code for code in range(256) if code not in b"0123456789")
_END_WORDS = 30

_COUNTED = (
    "comment|view|like|point|vote|share|repl|read|download|hit|visit|reaction|response|star|play|listen|answer|seen"
    "|kommentar|aufruf|comentari|vue|visualizz|reactie|просмотр|комментар|评论|阅读|コメント"
)
_NUMBER = r"\d[\d,.]{0,12}k?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)\w{0,6},? "
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w{0,6}\.?"
_DAY = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d? {_MONTH},? \d{{4}}|{_MONTH} \d\d?,? \d{{4}}"
_TIME = r"\d\d?:\d\d(?::[\d.]{2,9})?(?: ?[ap]m)?"
# Counters and dates, which change by themselves.
_TICKING_FORMS = (
    rf"(?:{_NUMBER}|no) (?:{_COUNTED}|time)\w{{0,5}}\b",
    rf"(?:{_COUNTED})\w{{0,5}} ?[:(] ?{_NUMBER}",
    r"(?:\d{1,3}|an?) (?:sec|min|hour|day|week|month|year)\w{0,4} ago",
    rf"(?:{_WEEKDAY})?(?:{_DAY})(?:(?:t|,? | at ){_TIME})?",
    rf"(?:updated|generated|as of)(?: at|:)? {_TIME}",
    r"\d\d:\d\d:\d\d",
)
_TICKING = re.compile(rf"\b(?:{'|'.join(_TICKING_FORMS)})")
_MAY_TICK = re.compile(r"\d| ago|no comm")
_COUNT_AT_END = re.compile(rf"[(\[]\d[\d,.]*k? (?:{_COUNTED})\w{{0,5}}[)\]]$", re.I)


class Mark(NamedTuple):
    """A part that the entry lacks is 0."""

    id: int
    link: int
    title: int
    date: int
    words: int  # of its text
    numbers: int  # in its text
    id_is_link: bool = False
    has_time: bool = False  # its date is more than a day


def _hashed(text: str | bytes, bits: int) -> int:
    return xxh3_64_intdigest(text if isinstance(text, bytes) else text.encode()) % (2**bits - 1) + 1 if text else 0


def _local(address: str) -> str:
    """Without its origin, so that a site's move changes nothing."""
    return _ORIGIN.sub("", address).rstrip("/") or address[:4]


def _steady(text: str) -> bytes:
    """Without the counters and the dates at its ends, where templates put them."""
    *head, rest = text.lower().split(" ", _END_WORDS)
    middle, *tail = rest.rsplit(" ", _END_WORDS)
    if len(tail) < _END_WORDS:
        return _without_ticking([*head, rest]).encode()
    return (_without_ticking(head) + middle + _without_ticking(tail)).encode()


def _without_ticking(words: list[str]) -> str:
    text = " ".join(words)
    return _TICKING.sub("", text) if _MAY_TICK.search(text) else text


def title_mark(title: str) -> int:
    return _hashed(_NOT_WORD.sub("", title.casefold()) or title, 24)


def mark_of(entry: Entry) -> Mark:
    text = _steady(words_of(entry.html))
    return Mark(
        id=_hashed(_local(entry.id), 32),
        link=_hashed(_local(entry.url), 24),
        title=title_mark(_COUNT_AT_END.sub("", entry.title)),
        date=_hashed(str(entry.published or ""), 16),
        words=_hashed(text.translate(None, _NOT_LETTERS), 16),
        numbers=_hashed(text.translate(None, _NOT_DIGITS), 8),
        id_is_link=_local(entry.id) == _local(entry.url),
        has_time=entry.published % 3600 != 0,
    )


def pack_marks(marks: Iterable[Mark]) -> bytes:
    return b"".join(
        _PACKED.pack(
            mark.id,
            mark.link.to_bytes(3),
            mark.title.to_bytes(3),
            mark.date,
            mark.words,
            mark.numbers,
            mark.id_is_link + 2 * mark.has_time,
        )
        for mark in marks
    )


def unpack_marks(packed: bytes) -> list[Mark]:
    return [
        Mark(name, int.from_bytes(link), int.from_bytes(title), date, words, numbers, bool(flags & 1), bool(flags & 2))
        for name, link, title, date, words, numbers, flags in _PACKED.iter_unpack(packed)
    ]


def short_key(mark: Mark) -> bytes:
    """For an entry that left the feed long ago."""
    return _hashed(f"{mark.id or mark.link} {mark.title or mark.words}", 32).to_bytes(4)
