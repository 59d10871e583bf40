"""Which addresses may be connected to."""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from cachetools import TTLCache

_CARRIES_IPV4 = (IPv6Network("64:ff9b::/96"), IPv6Network("::/96"), IPv6Network("::ffff:0:0/96"))


class Guard:
    def __init__(self, allowed: Sequence[IPv4Network | IPv6Network]) -> None:
        self._allowed = allowed
        self._allows_all = {network.version for network in allowed if not network.prefixlen} == {4, 6}
        self._names: TTLCache[str, bool] = TTLCache(10_000, 60)

    def allows(self, text: str) -> bool:
        address = ip_address(text.partition("%")[0])
        if self._is_listed(address):
            return True
        if isinstance(address, IPv6Address):
            carried = any(address in network for network in _CARRIES_IPV4)
            if inner := IPv4Address(int(address) & 0xFFFFFFFF) if carried else address.sixtofour:
                return self.allows(str(inner))
            if address.is_site_local:
                return False
        return address.is_global and not address.is_multicast and not address.is_reserved

    def _is_listed(self, address: IPv4Address | IPv6Address) -> bool:
        return any(address in network for network in self._allowed)

    async def allows_name(self, host: str) -> bool:
        """For a request that goes to a proxy. A name that only the proxy can resolve is the proxy's to judge."""
        if self._allows_all:
            return True
        with suppress(ValueError):
            return self.allows(host.strip("[]"))
        if (verdict := self._names.get(host)) is None:
            try:
                name = "localhost" if host.endswith(".localhost") else host
                found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
            except OSError:
                found = []
            verdict = self._names[host] = all(self.allows(str(each[4][0])) for each in found)
        return verdict
