"""HTTP/1.1 for servers whose header lines libcurl refuses, and has no option to accept.

libcurl still makes the connection, so the guard, the proxy and the check of certificates are as for any request.
Failures are raised as libcurl's errors. Such servers are rare, so the socket is simply polled.
"""

import asyncio
import re
import time
from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import closing
from typing import Any
from urllib.parse import unquote, urlsplit

import pycurl

from feedspider.net.causes import is_abrupt_close
from feedspider.net.transfer import STALL_BYTES_A_SECOND, STALL_SECONDS, Order, Transfer
from feedspider.web.urls import split

_POLL_SECONDS = 0.02
_BLOCK = 65_536
_MAX_HEAD = 300_000  # as in libcurl
_STATUS_LINE = re.compile(rb"HTTP/\d(?:\.\d)? +([1-9]\d\d)\b")
_CHUNK_SIZE = re.compile(rb"\s*([0-9a-fA-F]{1,15})\s*(?:;|$)")


def _broken(why: str) -> pycurl.error:
    return pycurl.error(pycurl.E_PARTIAL_FILE, why)


class _Connection:
    def __init__(self, handle: Any, deadline: float) -> None:
        self._handle, self._deadline = handle, deadline
        self._buffer = bytearray()
        self._period_start, self._period_bytes = time.monotonic(), 0

    async def _pause(self, seconds: float) -> None:
        now = time.monotonic()
        if now - self._period_start > STALL_SECONDS:
            if self._period_bytes < STALL_SECONDS * STALL_BYTES_A_SECOND:
                raise pycurl.error(pycurl.E_OPERATION_TIMEDOUT, "too slow")
            self._period_start, self._period_bytes = now, 0
        if now > self._deadline:
            raise pycurl.error(pycurl.E_OPERATION_TIMEDOUT, "out of time")
        await asyncio.sleep(seconds)

    async def send(self, data: bytes) -> None:
        sent = 0
        while sent < len(data):
            try:
                sent += self._handle.send(data[sent : sent + _BLOCK])
            except BlockingIOError:
                await self._pause(_POLL_SECONDS)

    async def _receive(self) -> bool:
        """Returns False once the server has closed the connection."""
        await self._pause(0)  # a fast server must not keep the other requests waiting
        while True:
            try:
                data = self._handle.recv(_BLOCK)
            except BlockingIOError:
                await self._pause(_POLL_SECONDS)
                continue
            except pycurl.error as error:
                if is_abrupt_close(pycurl.error(error.args[0], self._handle.errstr())):
                    return False
                raise
            self._buffer += data
            self._period_bytes += len(data)
            return bool(data)

    async def read(self, most: int) -> bytes:
        if not self._buffer:
            await self._receive()
        data = bytes(self._buffer[:most])
        del self._buffer[:most]
        return data

    async def read_line(self) -> bytes:
        while (end := self._buffer.find(b"\n")) < 0:
            if len(self._buffer) > _MAX_HEAD or not await self._receive():
                raise _broken("a line has no end")
        return await self.read(end + 1)


async def perform(handle: Any, transfer: Transfer) -> None:
    """Make the request on a handle that is set up for it and will not be used again."""
    handle.setopt(pycurl.CONNECT_ONLY, 1)
    handle.setopt(pycurl.HTTP_VERSION, pycurl.CURL_HTTP_VERSION_1_1)
    # The shared multi handle would close the connection as soon as it was made.
    with closing(pycurl.CurlMulti()) as multi:
        multi.add_handle(handle)
        try:
            await _connect(multi)
            await _exchange(_Connection(handle, transfer.order.deadline), transfer)
        finally:
            multi.remove_handle(handle)


async def _connect(multi: Any) -> None:
    while multi.perform()[1]:
        await asyncio.sleep(_POLL_SECONDS)
    for _, code, message in multi.info_read()[2]:
        raise pycurl.error(code, message)


async def _exchange(connection: _Connection, transfer: Transfer) -> None:
    await connection.send(_request(transfer.order))
    transfer.status, lines = await _read_head(connection)
    transfer.lines += [line + b"\r\n" for line in lines]
    if transfer.order.method == "HEAD" or transfer.status in (204, 304):
        return
    async for block in _body(connection, transfer.head.fields):
        if transfer.write(block) is not None:
            return


def _request(order: Order) -> bytes:
    origin, path = split(order.url)
    lines = [line for line in order.lines if line.partition(b":")[2]]
    if not any(line.lower().startswith(b"host:") for line in lines):
        lines.insert(0, b"Host: " + origin.partition("://")[2].encode())
    if order.body or order.method not in ("GET", "HEAD"):
        lines.append(b"Content-Length: %d" % len(order.body))
    if order.is_relayed:
        lines += _proxy_login(order.proxy)
    first = f"{order.method} {order.url if order.is_relayed else path} HTTP/1.1".encode()
    return b"\r\n".join([first, *lines, b"Connection: close", b"", order.body])


def _proxy_login(proxy: str) -> list[bytes]:
    parts = urlsplit(proxy if "://" in proxy else "//" + proxy)
    if parts.username is None:
        return []
    login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
    return [b"Proxy-Authorization: Basic " + b64encode(login.encode())]


async def _read_head(connection: _Connection) -> tuple[int, list[bytes]]:
    """The status and the unfolded lines of the first answer that is not an interim one."""
    lines: list[bytes] = []
    size = 0
    while size < _MAX_HEAD:
        line = await connection.read_line()
        size += len(line)
        line = line.replace(b"\0", b" ").replace(b"\r", b" ").rstrip()
        if line:
            _add_line(lines, line)
        elif lines and (status := _status_in(lines[0])) >= 200:
            return status, lines
        else:
            lines = []
    raise _broken("the headers have no end")


def _add_line(lines: list[bytes], line: bytes) -> None:
    if lines and line.startswith((b" ", b"\t")):
        lines[-1] += b" " + line.lstrip()
    elif not lines or not line.startswith(b"HTTP/"):  # some scripts print a status line of their own
        lines.append(line)


def _status_in(line: bytes) -> int:
    match = _STATUS_LINE.match(line)
    if not match:
        raise _broken("not HTTP")
    return int(match[1])


def _body(connection: _Connection, fields: dict[str, str]) -> AsyncIterator[bytes]:
    if "chunked" in fields.get("transfer-encoding", "").lower():
        return _chunks(connection)
    length = fields.get("content-length", "")
    if length.isdecimal() and len(length) < 20:
        return _exactly(connection, int(length))
    return _until_closed(connection)


async def _chunks(connection: _Connection) -> AsyncIterator[bytes]:
    while match := _CHUNK_SIZE.match(await connection.read_line()):
        size = int(match[1], 16)
        if not size:
            return
        async for block in _exactly(connection, size):
            yield block
        if (await connection.read_line()).strip():
            break
    raise _broken("a malformed chunk")


async def _exactly(connection: _Connection, size: int) -> AsyncIterator[bytes]:
    while size:
        block = await connection.read(min(size, _BLOCK))
        if not block:
            raise _broken("the body is cut short")
        size -= len(block)
        yield block


async def _until_closed(connection: _Connection) -> AsyncIterator[bytes]:
    while block := await connection.read(_BLOCK):
        yield block
