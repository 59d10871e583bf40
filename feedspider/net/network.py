"""Tell a site that is down from our own network being down."""

import asyncio
import errno
import socket
import time
from collections.abc import Awaitable, Callable

from feedspider.model.failures import Failure
from feedspider.net.resolver import Miss, Resolver
from feedspider.web.places import place_of
from feedspider.web.urls import host_of, split

_WITNESSES = 4
_PROBE_GAP, _ROUTE_GAP = 1.0, 0.2


class Network:
    def __init__(self, can_connect: Callable[[str], Awaitable[bool]], witnesses: list[str], resolver: Resolver) -> None:
        """`witnesses` are origins that have answered before."""
        self._can_connect, self._resolver = can_connect, resolver
        self.witnesses = {place_of(origin + "/").lane: origin for origin in witnesses}
        self._last_answer = self._last_probe = self._last_route = 0.0
        self._probing = asyncio.Lock()
        self.down_since: float | None = None
        self.fault = Failure.OFFLINE  # why it was last found down

    @property
    def has_answered(self) -> bool:
        return bool(self._last_answer)

    def answered(self, url: str, lane: str) -> None:
        self._last_answer, self.down_since = time.monotonic(), None
        if lane not in self.witnesses:
            self.witnesses[lane] = split(url)[0]
            if len(self.witnesses) > _WITNESSES:
                del self.witnesses[next(iter(self.witnesses))]

    def went_down(self, fault: Failure = Failure.OFFLINE) -> None:
        self.fault = fault
        self.down_since = self.down_since or time.monotonic()

    async def is_down(self, url: str) -> bool:
        """Ask after `url` has failed. The network is up if another host has just answered, or can be connected to."""
        others = self._witnesses_besides(url)
        if others and await self._is_down_since(time.monotonic() - _PROBE_GAP, others):
            return True
        if time.monotonic() - self._last_route < _ROUTE_GAP:  # dead names come by the hundred
            return False
        lookup = await self._resolver.look_up(host_of(url))
        if lookup.miss is Miss.NO_SUCH_NAME or (lookup.addresses and not _have_no_route(lookup.addresses)):
            self._last_route = time.monotonic()
            return False
        # The outage may have begun within that last second, or only this name's servers may be failing.
        asked = time.monotonic()
        await asyncio.sleep(_PROBE_GAP)
        if others := self._witnesses_besides(url):  # in a first run, there may be some by now
            return await self._is_down_since(asked, others)
        return bool(lookup.addresses) or not (await self._resolver.is_working() or self._last_answer > asked)

    def _witnesses_besides(self, url: str) -> list[str]:
        return [origin for origin in self.witnesses.values() if host_of(origin) != host_of(url)]

    async def _is_down_since(self, moment: float, witnesses: list[str]) -> bool:
        async with self._probing:
            if max(self._last_answer, self._last_probe) < moment:
                for origin in reversed(witnesses):
                    if self._last_answer > moment or await self._can_connect(origin):
                        self.down_since = None
                        break
                else:
                    self.went_down()
                self._last_probe = time.monotonic()
        return self.down_since is not None


def _have_no_route(addresses: tuple[str, ...]) -> bool:
    """Many working networks have no route for IPv6, so only IPv4 counts."""
    old = [address for address in addresses if ":" not in address]
    return bool(old) and not any(map(_has_route, old))


def _has_route(address: str) -> bool:
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unsent:
            unsent.connect((address, 80))  # only consults the routing table
    except OSError as error:
        return error.errno != errno.ENETUNREACH
    return True
