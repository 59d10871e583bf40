"""The pages and feeds in a stream of WARC records, plain or gzipped."""

import io
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile

from fastwarc.warc import ArchiveIterator, WarcRecordType
from zlib_ng import zlib_ng

from feedspider.model.failures import Failure
from feedspider.model.replies import Reply
from feedspider.read.sniff import GZIP, Body, sniff
from feedspider.web.urls import absolute

MAX_PAGE_BYTES, MAX_FEED_BYTES = 5_000_000, 50_000_000
_LIMITS = {Body.HTML: MAX_PAGE_BYTES, Body.JSON: MAX_PAGE_BYTES, Body.XML_FEED: MAX_FEED_BYTES}
_OPENING, _PIECE, _MOST_UNPACKED = 32_000, 1 << 15, 1 << 20
_HEADERS = ("content-type", "link", "x-robots-tag")
_NEVER_TEXT = ("image/", "audio/", "video/", "font/", "text/css", "application/pdf", "application/javascript")


class Capture(NamedTuple):
    reply: Reply  # with the failure TOO_LARGE and no body, if it is past its limit
    time: int
    offset: int  # of its record, in the unpacked stream


class Damaged(Exception):
    """Its text says how."""


class NoArchive(Damaged):
    pass


def _pieces(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream unpacked. The gzip module would drop what it had unpacked before a fault."""
    data = stream.read(_PIECE)
    if not data.startswith(GZIP):
        yield from chain([data], iter(lambda: stream.read(_PIECE), b""))
        return
    while data:
        member = zlib_ng.decompressobj(31)
        while not member.eof:
            data = data or stream.read(_PIECE)
            piece = member.decompress(data, _MOST_UNPACKED)
            if not data and not piece:
                raise EOFError
            data = member.unconsumed_tail
            yield piece
        data = member.unused_data or stream.read(_PIECE)


class _Unpacked:
    """FastWARC says nothing when a stream is cut short, so this keeps watch."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._pieces, self._piece = filter(None, _pieces(stream)), io.BytesIO()
        self.size, self.fault, self.opening = 0, "", b""

    def read(self, size: int = -1) -> bytes:
        if not (data := self._piece.read(size)):
            self._piece = io.BytesIO(self._next_piece())
            data = self._piece.read(size)
        self.size, self.opening = self.size + len(data), self.opening or data[:20]
        return data

    def _next_piece(self) -> bytes:
        try:
            return next(self._pieces, b"")
        except EOFError:
            self.fault = "it is cut short"
        except (OSError, zlib_ng.error, zlib.error, BadZipFile) as error:  # type: ignore[misc]
            self.fault = f"it is damaged ({error})"
        return b""

    def tell(self) -> int:
        return self.size


def captures_in(stream: IO[bytes], after: int = -1) -> Iterator[Capture]:
    """Only those at an offset beyond `after`. Raises Damaged once it has given all that can be read."""
    unpacked, end = _Unpacked(stream), 0.0
    try:
        for record in ArchiveIterator(unpacked, parse_http=False, stream_detect=False, buffer_size=1 << 17):  # type: ignore[arg-type]
            end = _end_of(record)
            if record.stream_pos > after and (capture := _capture(record)):
                yield capture
    except OSError as error:
        unpacked.fault = unpacked.fault or f"it is damaged ({error})"
    if unpacked.opening.startswith(b"filedesc:"):
        raise NoArchive("it is an ARC file, which cannot be read; convert it to WARC")
    if not unpacked.opening.lstrip().startswith(b"WARC/") and (unpacked.opening or not unpacked.fault):
        raise NoArchive("it is not a WARC or WACZ file")
    if fault := unpacked.fault or ("it is cut short" if end > unpacked.size else ""):
        raise Damaged(fault)


def _end_of(record: Any) -> float:
    if "Content-Length" not in record.headers:
        return float("inf")
    return (
        record.stream_pos
        + sum(len(name) + len(value) for name, value in record.headers.items())
        + record.content_length
    )


def _capture(record: Any) -> Capture | None:
    if record.record_type not in (WarcRecordType.response, WarcRecordType.resource):
        return None
    url = absolute(record.headers.get("WARC-Target-URI", "").strip("<>"))  # wget writes the brackets
    try:
        reply = _reply(record, url) if url else None
        return Capture(reply, int(record.record_date.timestamp()), record.stream_pos) if reply else None
    except (OSError, ValueError, AttributeError):  # the server's fault, or the date's; the archive is whole
        return None


def _reply(record: Any, url: str) -> Reply | None:
    source = record.headers
    if record.is_http:
        record.parse_http(auto_decode="all", strict_mode=False)
        source = record.http_headers
        if source.status_code != 200:
            return None
    headers = {name: value for name in _HEADERS if (value := source.get(name))}
    if headers.get("content-type", "").startswith(_NEVER_TEXT):
        return None
    opening = record.reader.read(_OPENING)
    limit = _LIMITS.get(sniff(opening, headers.get("content-type", "")))
    if not limit:
        return None
    body = opening + record.reader.read(limit)
    return Reply(url, 200, headers, body) if len(body) <= limit else Reply(url, failure=Failure.TOO_LARGE)
