"""A request needs a slot at its server's address. Most leases come with it, and the others claim it."""

import asyncio
from collections.abc import Sequence

from feedspider.engine.turns import Turn
from feedspider.net.curl import Curl
from feedspider.store.leases import Claim

_PATIENCE = 0.25  # seconds for which a lookup may keep a slot unused


class Claims:
    """Those that wait for the scheduler's next exchange."""

    def __init__(self, wake: asyncio.Event) -> None:
        self._wake, self._closed = wake, False
        self._answers: list[asyncio.Future[bool]] = []
        self.waiting: list[Claim] = []

    def make(self, turn: Turn, address: str) -> asyncio.Future[bool]:
        """The turn gives up the slot that it has, whatever the answer."""
        answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        if self._closed:
            answer.set_result(False)
            return answer
        self.waiting.append(Claim(turn.lease.ticket.lane, turn.lease.ticket.token, turn.address, address))
        self._answers.append(answer)
        turn.address = ""
        self._wake.set()
        return answer

    def give_back(self, turn: Turn) -> None:
        if turn.address:
            self.make(turn, "")

    def answer(self, granted: Sequence[bool]) -> None:
        for answer, is_granted in zip(self._answers, granted, strict=True):
            if not answer.done():
                answer.set_result(is_granted)
        self._answers, self.waiting = [], []

    def refuse(self) -> None:
        self.answer([False] * len(self.waiting))

    def close(self) -> None:
        self._closed = True
        self.refuse()


class AddressGate:
    def __init__(self, curl: Curl, claims: Claims) -> None:
        self._curl, self._claims = curl, claims

    async def admits(self, turn: Turn, url: str, proxy: str) -> bool:
        if "#" in turn.lease.ticket.lane:  # a platform's lanes are its limit
            return True
        addresses = await self._addresses_of(turn, url, proxy)
        if not addresses:
            self._claims.give_back(turn)
            return True
        address = counted_address(addresses)
        if address == turn.address:
            return True
        if is_granted := await self._claims.make(turn, address):
            turn.address = address
        return is_granted

    async def _addresses_of(self, turn: Turn, url: str, proxy: str) -> Sequence[str]:
        # Otherwise a few silent names would use up the slots of the address that they last had.
        timer = asyncio.get_running_loop().call_later(_PATIENCE, self._claims.give_back, turn)
        try:
            return (await self._curl.look_up(url, proxy)).addresses
        finally:
            timer.cancel()


def counted_address(addresses: Sequence[str]) -> str:
    """The same for all names with these addresses, in whatever order DNS gives them. It is written as in a URL."""
    return min(f"[{address}]" if ":" in address else address for address in addresses)
