"""Which addresses may be connected to."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

_CARRIES_IPV4 = (IPv6Network("64:ff9b::/96"), IPv6Network("::/96"), IPv6Network("::ffff:0:0/96"))


class Guard:
    def __init__(self, allowed: Sequence[IPv4Network | IPv6Network]) -> None:
        self._allowed = allowed
        self.allows_all = {network.version for network in allowed if not network.prefixlen} == {4, 6}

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
