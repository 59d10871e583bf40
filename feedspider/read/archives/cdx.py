"""Common Crawl's index: the list of crawls, the table of blocks (cluster.idx), and the blocks' lines."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from feedspider.errors import FeedspiderError
from feedspider.model.common_crawl import Extent

CRAWL_ID = re.compile(r"CC-MAIN-\d{4}(?:-\d{2}|-\d{4})?")
MAX_BLOCK_BYTES = 64_000_000  # unpacked; a real one has about 1 MB
MAX_RECORD_BYTES = 10_000_000

_FEED_TYPES = frozenset(
    {"application/rss+xml", "application/x-rss+xml", "application/atom+xml", "application/feed+json"}
)
_TABLE_ROW = re.compile(rb"([^ \t]+) [^\t]*\t(\w[\w.-]*)\t(\d{1,15})\t([1-9]\d{0,7})\t\d+\r?")
_NUMBER = re.compile(r"[0-9]{1,15}")
_PATH = re.compile(r"\w[\w.=-]*(?:/\w[\w.=-]*)*", re.A)


class BadIndex(FeedspiderError):
    """What was downloaded is not in the index's layout."""


class Block(NamedTuple):
    first_key: bytes
    extent: Extent


class Line(msgspec.Struct, frozen=True, rename="kebab"):
    """One capture."""

    url: str
    status: str = ""
    mime: str = ""
    mime_detected: str = ""
    filename: str = ""
    offset: str = ""
    length: str = ""

    @property
    def is_feed(self) -> bool:
        return self.status == "200" and (self.mime_detected in _FEED_TYPES or self.mime.lower() in _FEED_TYPES)

    @property
    def record(self) -> Extent | None:
        """Where its WARC record is, if that can be believed."""
        if not (_PATH.fullmatch(self.filename) and _NUMBER.fullmatch(self.offset) and _NUMBER.fullmatch(self.length)):
            return None
        length = int(self.length)
        return Extent(self.filename, int(self.offset), length) if 0 < length <= MAX_RECORD_BYTES else None


class _Crawl(msgspec.Struct):
    id: str


_decode_line = msgspec.json.Decoder(Line).decode


def newest_crawl(collinfo: bytes) -> str:
    try:
        return next(each.id for each in msgspec.json.decode(collinfo, type=list[_Crawl]) if CRAWL_ID.fullmatch(each.id))
    except (ValueError, StopIteration):
        raise BadIndex("collinfo.json is not a list of crawls") from None


def block_of(row: bytes) -> Block:
    if not (match := _TABLE_ROW.fullmatch(row)):
        raise BadIndex(f"cluster.idx has a line that names no block: {row[:60]!r}")
    return Block(match[1], Extent(match[2].decode(), int(match[3]), int(match[4])))


def blocks_in(packed: bytes, name: str) -> Iterator[tuple[int, list[bytes]]]:
    """The packed length and the lines of each gzip member."""
    while packed:
        unpacker = zlib.decompressobj(31)
        try:
            text = unpacker.decompress(packed, MAX_BLOCK_BYTES)
        except zlib.error:
            raise BadIndex(f"{name} has a damaged block") from None
        if not unpacker.eof:
            raise BadIndex(f"{name} has a block that is cut short or too large")
        yield len(packed) - len(unpacker.unused_data), text.splitlines()
        packed = unpacker.unused_data


def line_of(text: bytes) -> Line | None:
    try:
        return _decode_line(text.split(b" ", 2)[-1])
    except ValueError:
        return None
