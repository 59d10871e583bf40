"""HTTP through libcurl, with every connection checked by the guard and every body bounded."""

import asyncio
import resource
import time
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from typing import Any
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import pycurl
from cachetools import TTLCache

from feedspider.config import Config
from feedspider.model.failures import POSTPONED, Failure
from feedspider.model.replies import ACCEPT_PAGE, Reply
from feedspider.net import causes, handles, lenient
from feedspider.net.causes import Remedy
from feedspider.net.guard import Guard
from feedspider.net.handles import Quirks, host_and_port, origin_of
from feedspider.net.headers import TOKEN, request_line, request_lines
from feedspider.net.issuers import MAX_BYTES, Issuers
from feedspider.net.resolver import Lookup, Miss, Resolver, without_dns
from feedspider.net.transfer import Order, Transfer
from feedspider.net.unpacking import ACCEPT_ENCODING
from feedspider.read.meaning import judged

_NO_QUIRKS = Quirks()
_QUIRKS_BYTES = 4_000_000
_SAFE_TO_REPEAT = ("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE")
_ISSUER_SECONDS = 10
_ISSUER_REDIRECTS = 2
_PROXIES_THAT_TAKE_NO_NAMES = ("socks4://", "socks5://")


class _Postponed(Exception):
    """The search for issuers was ended by a failure that says nothing about the site."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Curl:
    def __init__(self, config: Config) -> None:
        self.config, self.guard = config, Guard(config.allowed_networks)
        self.resolver = Resolver(config.dns_servers)
        self._proxied: TTLCache[str, Lookup] = TTLCache(10_000, 60)
        self._proxies = getproxies_environment()
        self._roots = handles.system_roots()
        self._issuers = Issuers(*self._roots)
        usual = {"User-Agent": config.user_agent, "Accept": ACCEPT_PAGE, "Accept-Encoding": ACCEPT_ENCODING}
        self._usual_lines = {name.lower(): request_line(name, value) for name, value in usual.items()}
        self._quirks: TTLCache[str, Quirks] = TTLCache(_QUIRKS_BYTES, 86400, getsizeof=_weight)
        self._large: list[Transfer] = []
        self._idle: list[Any] = []
        self._running: set[asyncio.Future[Any]] = set()
        self._stopped = False
        self._multi = pycurl.AsyncCurlMulti()
        # A request may need three descriptors while it resolves and connects, and an idle connection takes memory.
        self._multi.setopt(pycurl.M_MAXCONNECTS, min(max(_allow_more_files() - 3 * config.batch - 50, 20), 750))

    def proxy_for(self, url: str) -> str:
        return proxy_for(url, self._proxies)

    async def look_up(self, url: str, proxy: str) -> Lookup:
        """Where a request would go. A name that only the proxy can resolve has no addresses, and is no miss."""
        host = host_and_port(origin_of(url))[0]
        if not proxy or proxy.lower().startswith(_PROXIES_THAT_TAKE_NO_NAMES):
            return await self.resolver.look_up(host)
        if self.guard.allows_all:  # there is nothing to check
            return without_dns(host) or Lookup()
        if (lookup := self._proxied.get(host)) is None:
            lookup = self._proxied[host] = Lookup((await self.resolver.look_up(host)).addresses)
        return lookup

    async def fetch(
        self,
        url: str,
        method: str = "GET",
        headers: Mapping[str, str] = {},
        cut: int | None = None,
        *,
        body: bytes = b"",
        proxy: str | None = None,
        timeout: float | None = None,
    ) -> Reply:
        """One request, with no redirect followed. With `cut`, only about that many bytes of the body are read.

        `proxy` overrides the environment's, and "" is none. `timeout` covers any further attempts too.
        Raises ValueError for a method or a header name that HTTP does not allow.
        """
        if method not in _SAFE_TO_REPEAT and not TOKEN.fullmatch(method):
            raise ValueError(f"not a method: {method!r}")
        deadline = time.monotonic() + (timeout or self.config.timeout)
        lines = request_lines(self._usual_lines, headers)
        order = Order(url, self.proxy_for(url) if proxy is None else proxy, deadline, lines, method, body, cut)
        origin = origin_of(url)
        quirks = self._quirks.get(origin, _NO_QUIRKS)
        reply, remedy = await self._attempt(order, quirks)
        tried: list[Remedy] = []
        while remedy and remedy not in tried:
            tried.append(remedy)
            try:
                mended = await self._mended(quirks, remedy, order, proxy)
            except _Postponed as postponed:
                return Reply(url, failure=postponed.failure, requested=True)
            if mended == quirks:
                break
            quirks = self._quirks[origin] = mended
            # After a refused certificate nothing has been sent. Otherwise the server may have acted on it.
            if remedy is Remedy.ISSUERS or method in _SAFE_TO_REPEAT:
                reply, remedy = await self._attempt(order, quirks)
        return reply

    async def _mended(self, quirks: Quirks, remedy: Remedy, order: Order, proxy: str | None) -> Quirks:
        if remedy is Remedy.HTTP_1:
            return quirks._replace(http_1=True)
        if remedy is Remedy.LENIENT:
            return quirks._replace(lenient=True)
        # With no chain found, an earlier one is dropped: the server may have moved to another authority.
        download = partial(self._download_issuer, proxy=proxy, deadline=order.deadline)
        return quirks._replace(chain=await self._issuers.chain_for(await self._certificates_of(order), download))

    async def _certificates_of(self, order: Order) -> bytes:
        with closing(handles.new_handle(self._roots)) as handle:
            handles.only_look_at_certificates(handle)
            failure, _ = await self._perform(handle, self._new_transfer(order))
            if failure in POSTPONED:
                raise _Postponed(failure)
            return b"" if failure else handles.certificates_seen(handle)

    async def _download_issuer(self, url: str, proxy: str | None, deadline: float) -> bytes:
        deadline = min(deadline, time.monotonic() + _ISSUER_SECONDS)
        lines = request_lines(self._usual_lines, {"Accept": "*/*"})
        for _ in range(1 + _ISSUER_REDIRECTS):
            order = Order(url, self.proxy_for(url) if proxy is None else proxy, deadline, lines, cut=MAX_BYTES)
            reply, _remedy = await self._attempt(order, _NO_QUIRKS)
            if reply.failure in POSTPONED:
                raise _Postponed(reply.failure)
            if not reply.location:
                return b"" if reply.failure or len(reply.body) > MAX_BYTES else reply.body
            url = reply.location
        return b""

    def _new_transfer(self, order: Order) -> Transfer:
        return Transfer(order, self.config, self.guard, self._large)

    async def _attempt(self, order: Order, quirks: Quirks) -> tuple[Reply, Remedy | None]:
        lookup = await self.look_up(order.url, order.proxy)
        if lookup.miss:
            failure: Failure | None = Failure.STOPPED if lookup.miss is Miss.STOPPED else Failure.DNS
            return Reply(order.url, failure=failure, requested=True), None
        # Without a proxy, the guard sees each socket.
        if order.proxy and not all(map(self.guard.allows, lookup.addresses)):
            return Reply(order.url, failure=Failure.PRIVATE), None
        order.addresses = lookup.addresses
        # An unusual request has a handle of its own, so that its options never reach another request.
        is_usual = quirks == _NO_QUIRKS and handles.is_plain(order)
        handle = self._idle.pop() if is_usual and self._idle else handles.new_handle(self._roots)
        if not is_usual:
            handles.allow_for(handle, quirks)
        transfer = self._new_transfer(order)
        try:
            failure, remedy = await self._perform(handle, transfer, quirks.lenient)
            return _reply_from(transfer, failure), remedy
        finally:
            transfer.release()
            if is_usual:
                self._idle.append(handle)
            else:
                handle.close()

    async def _perform(
        self, handle: Any, transfer: Transfer, leniently: bool = False
    ) -> tuple[Failure | None, Remedy | None]:
        if self._stopped:
            return Failure.STOPPED, None
        if transfer.order.deadline <= time.monotonic():  # earlier attempts have used up the time
            return Failure.TIMEOUT, None
        handles.aim(handle, transfer)
        future = asyncio.create_task(lenient.perform(handle, transfer)) if leniently else self._multi.add_handle(handle)
        self._running.add(future)
        error = None
        try:
            await future
        except pycurl.error as raised:
            error = pycurl.error(*raised.args)  # without the traceback, which would tie this frame in a cycle
        except asyncio.CancelledError:
            if not self._stopped:
                raise
            return Failure.STOPPED, None
        finally:
            self._running.discard(future)
        transfer.status = transfer.status or handle.getinfo(pycurl.RESPONSE_CODE)
        return _conclude(transfer, handle, error)

    async def can_connect(self, origin: str) -> bool:
        """Look the name up afresh and open a connection, but send nothing."""
        lookup = await self.resolver.look_up_afresh(host_and_port(origin)[0])
        if lookup.miss:
            return False
        with closing(handles.new_handle(self._roots)) as handle:
            handles.allow_for(handle, self._quirks.get(origin, _NO_QUIRKS))
            handle.setopt(pycurl.CONNECT_ONLY, 1)
            order = Order(origin + "/", "", time.monotonic() + 5, list(self._usual_lines.values()))
            order.addresses = lookup.addresses
            failure, remedy = await self._perform(handle, self._new_transfer(order))
        return failure is None or remedy is Remedy.ISSUERS

    def stop(self) -> int:
        """End every request, present and future, with Failure.STOPPED."""
        self._stopped = True
        self.resolver.stop()
        return sum(future.cancel() for future in list(self._running))

    async def close(self) -> None:
        self.stop()
        await self.resolver.close()
        await self._multi.aclose()


def proxy_for(url: str, proxies: dict[str, str]) -> str:
    if not proxies or proxy_bypass_environment(url.split("/", 3)[2], proxies):
        return ""
    return proxies.get(url.partition(":")[0]) or proxies.get("all", "")


def _weight(quirks: Quirks) -> int:
    return min(400 + len(quirks.chain), _QUIRKS_BYTES)


def _allow_more_files() -> int:
    """Returns how many may now be open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = max(soft, 4096 if hard == resource.RLIM_INFINITY else min(hard, 4096))
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return files


def _conclude(transfer: Transfer, handle: Any, error: pycurl.error | None) -> tuple[Failure | None, Remedy | None]:
    if transfer.refusal or transfer.was_cut:
        return transfer.refusal, None
    if error is None or causes.ended_with_connection(error, handle, transfer):
        transfer.finish()
        return transfer.refusal, None
    failure = causes.failure_of(error, handle, transfer.order)
    return failure, causes.remedy_for(error, handle, failure)


def _reply_from(transfer: Transfer, failure: Failure | None) -> Reply:
    order = transfer.order
    if failure and failure not in (Failure.TOO_LARGE, Failure.NOT_TEXT):
        return Reply(order.url, failure=failure, requested=failure is not Failure.PRIVATE)
    fields, cookies = transfer.head
    if order.is_relayed and (fault := causes.refusal_by_proxy(transfer.status, fields)):
        return Reply(order.url, failure=fault, requested=True)  # with no status, since the site has not answered
    reply = Reply(
        order.url, transfer.status, fields, b"".join(transfer.chunks), failure, requested=True, cookies=cookies
    )
    # Of a redirect or an error, the body does not matter.
    return judged(reply, time.time()) if not failure or reply.status >= 300 else reply
