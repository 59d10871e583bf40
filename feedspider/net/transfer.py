"""One attempt at a request: the guard on its connection, and the limits on its body."""

import errno
import socket
from dataclasses import dataclass
from typing import Any

import pycurl

from feedspider.config import Config
from feedspider.model.failures import Failure
from feedspider.net.guard import Guard
from feedspider.net.headers import Head, read_head
from feedspider.net.unpacking import Corrupt, Overlong, Unpacker, unpacker_for
from feedspider.read.sniff import GZIP, Body, sniff

CONNECT_SECONDS = 15
STALL_SECONDS = 20
STALL_BYTES_A_SECOND = 100

_SNIFF_AT = 256_000
_LARGE_BODIES_BUDGET = 48_000_000
_OUR_FAULT = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS)
_HANG_UP = -1  # as the result of libcurl's write callback


@dataclass(slots=True)
class Order:
    """What to ask for, and how."""

    url: str
    proxy: str
    deadline: float  # on the monotonic clock, for all attempts together
    lines: list[bytes]
    method: str = "GET"
    body: bytes = b""
    cut: int | None = None  # at this size, keep what has come and hang up
    addresses: tuple[str, ...] = ()  # of its host, once that has been looked up

    @property
    def is_relayed(self) -> bool:
        """Whether an HTTP proxy reads the request and may answer it, as opposed to giving a tunnel."""
        return bool(self.proxy) and self.url.startswith("http:") and not self.proxy.lower().startswith("socks")


class Transfer:
    """What libcurl's callbacks have gathered."""

    def __init__(self, order: Order, config: Config, guard: Guard, large: list["Transfer"]) -> None:
        """`large` is shared by a client's transfers: those with a large body, oldest first."""
        self.order, self._config, self._guard, self._large = order, config, guard, large
        self.status = 0
        self.lines: list[bytes] = []
        self.chunks: list[bytes] = []
        self.size = 0
        self.refusal: Failure | None = None  # why we ended it
        self.was_cut = False
        self._limit = min(_SNIFF_AT, config.max_page_bytes, config.max_feed_bytes) if order.cut is None else order.cut
        self._head: Head | None = None
        self._unpacker: Unpacker | None = None
        self._has_body = self._sniffed = False
        self._connecting = False  # an address has passed the guard

    @property
    def head(self) -> Head:
        """Ask only once all the header lines have come."""
        if self._head is None:
            self._head = read_head(self.lines)
        return self._head

    def open_socket(self, _purpose: int, target: Any) -> Any:
        if not self.order.proxy and not self._guard.allows(target.addr[0]):
            self.refusal = self.refusal if self._connecting else Failure.PRIVATE
            return pycurl.SOCKET_BAD
        self._connecting, self.refusal = True, None
        try:
            return socket.socket(target.family, target.socktype, target.protocol)
        except OSError as error:
            self.refusal = Failure.CROWDED if error.errno in _OUR_FAULT else None
            return pycurl.SOCKET_BAD

    def write(self, chunk: bytes) -> int | None:
        if not self._has_body:
            self._has_body = True
            if label := self.head.fields.get("content-encoding"):
                self._unpacker = unpacker_for(label, max(self._config.max_page_bytes, self._config.max_feed_bytes))
        go_on = self._unpack(self._unpacker, chunk) if self._unpacker else self._keep(chunk)
        return None if go_on else _HANG_UP

    def finish(self) -> None:
        """No more bytes will come."""
        if self._unpacker and not self.was_cut and not self.refusal:
            self._unpack(self._unpacker, b"", last=True)

    def is_proven_whole(self) -> bool:
        """Whether a packed stream has reached its end. Ask only when no more bytes will come."""
        self.finish()
        return self._unpacker is not None and self._unpacker.ended

    def release(self) -> None:
        """An idle handle still refers to its last transfer, so give the memory back."""
        if self._sniffed:
            self._large.remove(self)
        self.lines.clear()
        self.chunks.clear()
        self._head = self._unpacker = None

    def _unpack(self, unpacker: Unpacker, chunk: bytes, last: bool = False) -> bool:
        try:
            return all(map(self._keep, unpacker.feed(chunk, last)))
        except Corrupt:
            self._refuse(Failure.BROKEN)
        except Overlong:
            self._refuse(Failure.TOO_LARGE)
        return False

    def _keep(self, piece: bytes) -> bool:
        """Returns whether more is wanted."""
        self.chunks.append(piece)
        self.size += len(piece)
        if self.size <= self._limit and not self._sniffed:
            return True
        if self.order.cut is not None:
            self.was_cut = True
            return False
        if refusal := self._judge_size():
            self._refuse(refusal)
        return refusal is None

    def _refuse(self, failure: Failure) -> None:
        self.refusal, self.size = failure, 0
        self.chunks.clear()  # at once, since other transfers may be waiting for the room

    def _judge_size(self) -> Failure | None:
        if not self._sniffed:
            kind = sniff(b"".join(self.chunks), self.head.fields.get("content-type", ""))
            if kind is Body.OTHER:
                return Failure.NOT_TEXT
            self._sniffed = True
            is_page_sized = kind in (Body.HTML, Body.JSON_LIST) or self.chunks[0].startswith(GZIP)
            self._limit = self._config.max_page_bytes if is_page_sized else self._config.max_feed_bytes
            self._large.append(self)
        if self.size > self._limit:
            return Failure.TOO_LARGE
        return Failure.CROWDED if self._must_give_way() else None

    def _must_give_way(self) -> bool:
        """The oldest may always go on, so that one of them ends."""
        if self.size <= 4 * _SNIFF_AT:
            return False
        oldest = next(each for each in self._large if each.size)
        return oldest is not self and sum(each.size for each in self._large) > _LARGE_BODIES_BUDGET
