"""Undo a Content-Encoding as the bytes arrive, in pieces so small that a bomb can be dropped early.

libcurl could do this, but it refuses a false label and bytes after the stream, both of which browsers forgive.
"""

import re
from collections.abc import Iterator

import brotli  # type: ignore[import-untyped]
from zlib_ng import zlib_ng  # twice as fast as zlib

ACCEPT_ENCODING = "gzip, deflate, br"

_CODINGS = ("gzip", "x-gzip", "deflate", "br")
_MAX_LAYERS = 3
_MAX_MEMBERS = 1000
_PIECE = 65_536
_OPENING = 256  # bytes, from which to tell whether the label is true
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP, _ZLIB, _RAW = 31, 15, -15  # zlib's names for the formats
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*[<{][^\x00-\x08\x0e-\x1f]*")


class Corrupt(Exception):
    """The stream is damaged, or ends too soon."""


class Overlong(Exception):
    """The stream goes on beyond the limit, whatever it unpacks to."""


class _Inflater:
    def __init__(self, form: int) -> None:
        self._form, self._members = form, 1
        self._stream = zlib_ng.decompressobj(form)
        self._after = b""  # what has followed the end of the stream

    @property
    def ended(self) -> bool:
        return self._stream.eof

    def feed(self, data: bytes) -> Iterator[bytes]:
        while True:
            if self._stream.eof:
                data = self._next_member(data)
                if not data:
                    return
            try:
                piece = self._stream.decompress(data, _PIECE)
            except zlib_ng.error as error:  # type: ignore[misc]
                raise Corrupt from error
            yield piece
            data = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            if not data and len(piece) < _PIECE:
                return

    def _next_member(self, data: bytes) -> bytes:
        """One gzip stream may follow another. Anything else, such as a cache's comment, is ignored."""
        data = self._after + data
        if self._form != _GZIP or not data.startswith(_GZIP_MAGIC):
            self._after = data[: len(_GZIP_MAGIC)]
            return b""
        self._members += 1
        if self._members > _MAX_MEMBERS:
            raise Overlong
        self._stream, self._after = zlib_ng.decompressobj(_GZIP), b""
        return data


class _Brotli:
    def __init__(self) -> None:
        self._stream = brotli.Decompressor()

    @property
    def ended(self) -> bool:
        return self._stream.is_finished()

    def feed(self, data: bytes) -> Iterator[bytes]:
        while not self.ended:
            try:
                piece = self._stream.process(data, output_buffer_limit=_PIECE)
            except brotli.error as error:
                raise Corrupt from error
            if not piece and self._stream.can_accept_more_data():
                return
            yield piece
            data = b""


def _decoder_for(coding: str, opening: bytes) -> _Inflater | _Brotli | None:
    """The bytes are believed before the label. None means that they are not packed at all."""
    if opening.startswith(_GZIP_MAGIC):
        return _Inflater(_GZIP)
    if not opening or _MARKUP.fullmatch(opening):
        return None
    if coding == "br":
        return _Brotli() if _can_begin(_Brotli(), opening) else None
    if len(opening) > 1 and _can_begin(_Inflater(_ZLIB), opening):
        return _Inflater(_ZLIB)
    if coding == "deflate" and _can_begin(_Inflater(_RAW), opening):
        return _Inflater(_RAW)
    return None


def _can_begin(trial: _Inflater | _Brotli, opening: bytes) -> bool:
    try:
        next(trial.feed(opening), None)
    except Corrupt:
        return False
    return True


class Unpacker:
    """Undoes the last of `codings`, and hands the result to an unpacker for the others."""

    def __init__(self, codings: list[str], limit: int) -> None:
        self._coding, self._room = codings[-1], limit
        self._inner = Unpacker(codings[:-1], limit) if len(codings) > 1 else None
        self._opening: bytes | None = b""  # None once the decoder is chosen
        self._decoder: _Inflater | _Brotli | None = None

    @property
    def ended(self) -> bool:
        """Whether the stream itself has shown that it is whole."""
        return self._decoder is not None and self._decoder.ended

    def feed(self, data: bytes, last: bool = False) -> Iterator[bytes]:
        for piece in self._undo(data, last):
            if self._inner:
                yield from self._inner.feed(piece)
            else:
                yield piece
        if last and self._decoder and not self._decoder.ended:
            raise Corrupt
        if last and self._inner:
            yield from self._inner.feed(b"", last=True)

    def _undo(self, data: bytes, last: bool) -> Iterator[bytes]:
        self._room -= len(data)
        if self._room < 0:
            raise Overlong
        if self._opening is not None:
            data = self._opening + data
            if len(data) < _OPENING and not last:
                self._opening = data
                return
            self._opening, self._decoder = None, _decoder_for(self._coding, data[:_OPENING])
        if self._decoder:
            yield from self._decoder.feed(data)
        else:
            yield data


def unpacker_for(content_encoding: str, limit: int) -> Unpacker | None:
    """Labels that name no coding, such as "UTF-8" or "none", are passed over."""
    labels = [label.strip() for label in content_encoding.lower().split(",")]
    codings = [label for label in labels if label in _CODINGS]
    return Unpacker(codings[-_MAX_LAYERS:], limit) if codings else None
