"""HTTP through libcurl, with every connection checked by the guard and every body bounded."""

import asyncio
import errno
import os
import resource
import socket
import ssl
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import certifi
import pycurl

from feedspider.config import Config
from feedspider.engine.guard import Guard
from feedspider.feeds.sniff import Body, sniff
from feedspider.web.replies import Failure, Reply, judge
from feedspider.web.urls import host_of

CONNECT_SECONDS = 15
STALL_SECONDS = 20  # at under 100 bytes a second
_SNIFF_AT = 256_000
_LARGE_BODIES_BUDGET = 48_000_000
_ACCEPT = (
    "Accept: text/html,application/rss+xml,application/atom+xml,application/feed+json,application/xml;q=0.9,*/*;q=0.8"
)

_FAILURES = {
    pycurl.E_COULDNT_RESOLVE_PROXY: Failure.OFFLINE,
    pycurl.E_COULDNT_RESOLVE_HOST: Failure.DNS,
    pycurl.E_COULDNT_CONNECT: Failure.CONNECT,
    pycurl.E_OPERATION_TIMEDOUT: Failure.TIMEOUT,
    pycurl.E_SSL_CONNECT_ERROR: Failure.TLS,
    pycurl.E_PEER_FAILED_VERIFICATION: Failure.TLS,
    pycurl.E_SSL_CACERT_BADFILE: Failure.OFFLINE,
}
_OUR_FAULT = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS)


@dataclass(eq=False)
class _Transfer:
    """One curl handle, and what its callbacks have gathered for the present request."""

    client: "Curl"
    handle: Any
    lines: list[bytes] = field(default_factory=list)
    chunks: list[bytes] = field(default_factory=list)
    size: int = 0
    limit: int = 0
    cut: bool = False  # at the limit, keep what has come and hang up
    sniffed: bool = False
    proxied: bool = False
    connecting: bool = False  # an address has passed the guard
    refusal: Failure | None = None

    def open_socket(self, _purpose: int, target: Any) -> Any:
        if not self.proxied and not self.client.guard.allows(target.addr[0]):
            self.refusal = self.refusal if self.connecting else Failure.PRIVATE
            return pycurl.SOCKET_BAD
        self.connecting, self.refusal = True, None
        try:
            return socket.socket(target.family, target.socktype, target.protocol)
        except OSError as error:
            self.refusal = Failure.CROWDED if error.errno in _OUR_FAULT else None
            return pycurl.SOCKET_BAD

    def write(self, chunk: bytes) -> int | None:
        self.chunks.append(chunk)
        self.size += len(chunk)
        if self.size <= self.limit and not self.sniffed:
            return None
        if not self.cut:
            self.refusal = self._refusal()
        if self.refusal:  # give the memory back at once
            self.chunks.clear()
            self.size = 0
        return -1 if self.cut or self.refusal else None

    def _refusal(self) -> Failure | None:
        config, large = self.client.config, self.client.large
        if not self.sniffed:
            kind = sniff(b"".join(self.chunks), "html" if any(b"text/html" in line for line in self.lines) else "")
            if kind is Body.OTHER:
                return Failure.NOT_TEXT
            self.sniffed, self.limit = True, config.max_page_bytes if kind is Body.HTML else config.max_feed_bytes
            large.append(self)
        if self.size > self.limit:
            return Failure.TOO_LARGE
        # The oldest may always go on, so that one of them ends.
        oldest = next(each for each in large if each.size)
        crowded = oldest is not self and sum(each.size for each in large) > _LARGE_BODIES_BUDGET
        return Failure.CROWDED if crowded and self.size > 4 * _SNIFF_AT else None


class Curl:
    def __init__(self, config: Config) -> None:
        self.config, self.guard = config, Guard(config.allowed_networks)
        self.large: list[_Transfer] = []
        self._proxies = getproxies_environment()
        self._idle: list[_Transfer] = []
        self._running: set[asyncio.Future[Any]] = set()
        self._stopped = False
        self._authorities = ssl.get_default_verify_paths().cafile or certifi.where()
        self._multi = pycurl.AsyncCurlMulti()
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        files = max(soft, 4096 if hard == resource.RLIM_INFINITY else min(hard, 4096))
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
        # A request may need three descriptors while it resolves and connects, and an idle connection takes memory.
        self._multi.setopt(pycurl.M_MAXCONNECTS, min(max(files - 3 * config.batch - 50, 20), 750))

    def proxy_for(self, url: str) -> str:
        if not self._proxies or proxy_bypass_environment(url.split("/", 3)[2], self._proxies):
            return ""
        return self._proxies.get(url.partition(":")[0]) or self._proxies.get("all", "")

    def _new_transfer(self) -> _Transfer:
        transfer = _Transfer(self, handle := pycurl.Curl())
        for option, value in {
            pycurl.PROTOCOLS: pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS,
            pycurl.USERAGENT: self.config.user_agent,
            pycurl.ACCEPT_ENCODING: "",
            pycurl.CAINFO: self._authorities,
            pycurl.CONNECTTIMEOUT: CONNECT_SECONDS,
            pycurl.TIMEOUT: self.config.timeout,
            pycurl.LOW_SPEED_LIMIT: 100,
            pycurl.LOW_SPEED_TIME: STALL_SECONDS,
            pycurl.NOSIGNAL: 1,
            pycurl.NOPROXY: "",
            pycurl.OPENSOCKETFUNCTION: transfer.open_socket,
            pycurl.HEADERFUNCTION: transfer.lines.append,
            pycurl.WRITEFUNCTION: transfer.write,
        }.items():
            handle.setopt(option, value)
        # With a folder of authorities, curl loads them all again for each connection.
        if (folder := os.environ.get("SSL_CERT_DIR")) and not os.environ.get("SSL_CERT_FILE"):
            handle.setopt(pycurl.CAPATH, folder)
        else:
            handle.unsetopt(pycurl.CAPATH)
        return transfer

    async def fetch(
        self, url: str, method: str = "GET", headers: Mapping[str, str] = {}, cut: int | None = None
    ) -> Reply:
        """One request, with no redirect followed. With `cut`, only about that many bytes of the body are read."""
        proxy = self.proxy_for(url)
        if proxy and not await self.guard.allows_name(host_of(url)):
            return Reply(url, failure=Failure.PRIVATE)
        transfer = self._idle.pop() if self._idle else self._new_transfer()
        transfer.limit = min(_SNIFF_AT, self.config.max_page_bytes, self.config.max_feed_bytes) if cut is None else cut
        transfer.cut, transfer.proxied = cut is not None, bool(proxy)
        handle = transfer.handle
        handle.setopt(pycurl.NOBODY if method == "HEAD" else pycurl.HTTPGET, 1)
        handle.setopt(
            pycurl.HTTPHEADER, [_ACCEPT, *(f"{name}: {text}".encode("latin-1") for name, text in headers.items())]
        )
        try:
            reply = Reply(
                url,
                failure=await self._perform(transfer, url, proxy),
                requested=transfer.refusal is not Failure.PRIVATE,
            )
            if not reply.failure or reply.failure in (Failure.TOO_LARGE, Failure.NOT_TEXT):
                self._read(transfer, reply)
            return reply
        finally:
            if transfer.sniffed:
                self.large.remove(transfer)
            transfer.lines.clear()
            transfer.chunks.clear()
            transfer.size, transfer.sniffed, transfer.connecting, transfer.refusal = 0, False, False, None
            self._idle.append(transfer)

    async def _perform(self, transfer: _Transfer, url: str, proxy: str) -> Failure | None:
        if self._stopped:
            return Failure.STOPPED
        transfer.handle.setopt(pycurl.URL, url)
        transfer.handle.setopt(pycurl.PROXY, proxy)
        self._running.add(future := self._multi.add_handle(transfer.handle))
        try:
            await future
        except pycurl.error as error:
            code = error.args[0]
            if code == pycurl.E_WRITE_ERROR and transfer.cut:
                return None
            if proxy and code == pycurl.E_COULDNT_CONNECT:
                return Failure.CONNECT if transfer.handle.getinfo(pycurl.HTTP_CONNECTCODE) else Failure.OFFLINE
            return transfer.refusal or _FAILURES.get(code, Failure.BROKEN)
        except asyncio.CancelledError:
            if not self._stopped:
                raise
            return Failure.STOPPED
        finally:
            self._running.discard(future)
        return None

    def _read(self, transfer: _Transfer, reply: Reply) -> None:
        reply.status = transfer.handle.getinfo(pycurl.RESPONSE_CODE)
        headers = reply.headers
        for line in transfer.lines:
            name, colon, value = line.decode("latin-1").partition(":")
            if name.startswith("HTTP/"):  # what came before was an interim answer, or the proxy's
                headers.clear()
            elif colon:
                name, value = name.lower(), value.strip(" \t\r\n")
                headers[name] = f"{headers[name]}, {value}" if name == "link" and name in headers else value
        if not reply.failure:
            reply.body = b"".join(transfer.chunks)
        if not reply.failure or reply.status >= 300:
            reply.failure = None
            judge(reply, time.time())

    async def can_connect(self, origin: str) -> bool:
        """Look the name up afresh and open a connection, but send nothing."""
        transfer = self._new_transfer()
        transfer.handle.setopt(pycurl.CONNECT_ONLY, 1)
        transfer.handle.setopt(pycurl.DNS_CACHE_TIMEOUT, 0)
        transfer.handle.setopt(pycurl.CONNECTTIMEOUT, 5)
        try:
            return await self._perform(transfer, origin + "/", "") is None
        finally:
            if not self._stopped:
                transfer.handle.close()

    def stop(self) -> int:
        """End every request, present and future, with Failure.STOPPED."""
        self._stopped = True
        return sum(future.cancel() for future in list(self._running))

    async def close(self) -> None:
        await self._multi.aclose()
