"""Names into addresses, through c-ares. libcurl's own lookups share a few threads, which silent names would fill."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from ipaddress import IPv6Address
from typing import Any, NamedTuple

from aiodns import DNSResolver, error
from cachetools import TTLCache

LOOKUP_SECONDS = 5
_SLOW_SECONDS = 1
_KEPT_SECONDS = 60
_FAILURE_KEPT_SECONDS = 2  # enough for all that one request asks about its name
_NAMES_KEPT = 10_000
# c-ares shortens its waits to as little as 250 ms for a fast server. With these tries it never gives up before we do.
_TRIES = 6
_DENIALS = (error.ARES_ENOTFOUND, error.ARES_ENODATA, error.ARES_ENONAME, error.ARES_EBADNAME)


class Miss(Enum):
    NO_SUCH_NAME = auto()
    NO_ANSWER = auto()  # silence or SERVFAIL, which may be the name's fault or our network's
    STOPPED = auto()


class Lookup(NamedTuple):
    addresses: tuple[str, ...] = ()
    miss: Miss | None = None


_Question = Callable[[DNSResolver], Awaitable[Lookup]]


class Resolver:
    def __init__(self, servers: Sequence[str] = ()) -> None:
        """With no `servers`, those of resolv.conf are asked. The hosts file comes first."""
        self._servers = servers
        self._channel: DNSResolver | None = None
        self._patient: DNSResolver | None = None
        self._patient_since = 0.0
        self._found: TTLCache[str, Lookup] = TTLCache(_NAMES_KEPT, _KEPT_SECONDS)
        self._missed: TTLCache[str, Lookup] = TTLCache(_NAMES_KEPT, _FAILURE_KEPT_SECONDS)
        self._asking: dict[tuple[str, str], asyncio.Task[Lookup]] = {}
        self._stopped = False

    def known(self, host: str) -> Lookup | None:
        """What can be said without asking."""
        return self._found.get(host) or self._missed.get(host) or without_dns(host)

    async def look_up(self, host: str) -> Lookup:
        return self.known(host) or await self._shared(("usual", host), partial(self._ask_and_keep, host))

    async def look_up_afresh(self, host: str) -> Lookup:
        ask = partial(self._ask_afresh, partial(_addresses_of, host))
        return without_dns(host) or await self._shared(("afresh", host), ask)

    async def is_working(self) -> bool:
        """Whether there is an answer about the root, which no site's servers can spoil."""
        lookup = await self._shared(("root", ""), partial(self._ask_afresh, _about_the_root))
        return lookup.miss in (None, Miss.NO_SUCH_NAME)

    def stop(self) -> None:
        """End every lookup, present and future."""
        self._stopped = True
        for task in self._asking.values():
            task.cancel()

    async def close(self) -> None:
        self.stop()
        for channel in filter(None, (self._channel, self._patient)):
            await channel.close()

    async def _shared(self, key: tuple[str, str], ask: Callable[[], Coroutine[Any, Any, Lookup]]) -> Lookup:
        """All who want the same thing wait for one question."""
        if self._stopped:
            return Lookup(miss=Miss.STOPPED)
        if not (task := self._asking.get(key)):
            task = self._asking[key] = asyncio.create_task(ask())
            task.add_done_callback(lambda _: self._asking.pop(key))
        await asyncio.wait([task])
        return Lookup(miss=Miss.STOPPED) if task.cancelled() else task.result()

    async def _ask_and_keep(self, host: str) -> Lookup:
        lookup = await self._ask_twice(partial(_addresses_of, host))
        (self._missed if lookup.miss else self._found)[host] = lookup
        return lookup

    async def _ask_twice(self, question: _Question) -> Lookup:
        """A channel that has had fast answers soon asks again, and then ignores the answers to its earlier tries."""
        self._channel = self._channel or self._new_channel()
        tries = [asyncio.create_task(_in_time(question, self._channel))]
        try:
            done, _ = await asyncio.wait(tries, timeout=_SLOW_SECONDS)
            if not done:
                tries.append(asyncio.create_task(_in_time(question, self._patient_channel())))
                done, _ = await asyncio.wait(tries, return_when=asyncio.FIRST_COMPLETED)
            return done.pop().result()
        finally:
            for each in tries:
                each.cancel()

    def _patient_channel(self) -> DNSResolver:
        """One too young to have learnt haste. The last closes itself when nothing refers to it."""
        if not self._patient or time.monotonic() - self._patient_since > _SLOW_SECONDS:
            self._patient, self._patient_since = self._new_channel(LOOKUP_SECONDS), time.monotonic()
        return self._patient

    async def _ask_afresh(self, question: _Question) -> Lookup:
        async with self._new_channel() as channel:  # each has a cache that cannot be turned off
            return await _in_time(question, channel)

    def _new_channel(self, first_wait: float = _SLOW_SECONDS) -> DNSResolver:
        return DNSResolver(self._servers, timeout=first_wait, tries=_TRIES)


def without_dns(host: str) -> Lookup | None:
    """For an address in any of its spellings, and for localhost, which libcurl never looks up either."""
    if host.startswith("["):
        with suppress(ValueError):
            return Lookup((str(IPv6Address(host.strip("[]"))),))
    elif host[:1].isdigit():
        with suppress(OSError, ValueError):
            return Lookup((socket.inet_ntoa(socket.inet_aton(host)),))
    return Lookup(("127.0.0.1", "::1")) if host.rstrip(".").rpartition(".")[2] == "localhost" else None


async def _in_time(question: _Question, channel: DNSResolver) -> Lookup:
    try:
        async with asyncio.timeout(LOOKUP_SECONDS):
            return await question(channel)
    except TimeoutError:
        return Lookup(miss=Miss.NO_ANSWER)
    except error.DNSError as failed:
        return Lookup(miss=Miss.NO_SUCH_NAME if failed.args[0] in _DENIALS else Miss.NO_ANSWER)
    except UnicodeError:
        return Lookup(miss=Miss.NO_SUCH_NAME)


async def _addresses_of(host: str, channel: DNSResolver) -> Lookup:
    found = await channel.getaddrinfo(host, socket.AF_UNSPEC, type=socket.SOCK_STREAM)
    addresses = tuple(dict.fromkeys(node.addr[0].decode() for node in found.nodes))
    return Lookup(addresses, None if addresses else Miss.NO_SUCH_NAME)


async def _about_the_root(channel: DNSResolver) -> Lookup:
    await channel.query_dns(".", "NS")
    return Lookup()
