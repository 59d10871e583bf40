"""A feed's last few polls, packed small: there are millions of these."""

import struct
from typing import NamedTuple

from feedspider.web.replies import Failure

KEPT = 6
_PACKED = struct.Struct("<IHIH")
_GAP = 1 << 15
# Stored in the place of an HTTP status, by position: add only at the end.
_FAILURES = (
    *(Failure.BROKEN, Failure.DNS, Failure.CONNECT, Failure.TLS, Failure.TIMEOUT, Failure.ROBOTS_DOWN, Failure.BARRED),
    *(Failure.PRIVATE, Failure.TOO_LARGE, Failure.NOT_TEXT, Failure.NOT_FEED, Failure.REDIRECTS, Failure.PARKED),
    Failure.BLOCKED,
    *(Failure.HANDSHAKE, Failure.OLD_TLS, Failure.EXPIRED, Failure.UNTRUSTED, Failure.WRONG_NAME),
)


class Poll(NamedTuple):
    time: int
    status: int | Failure
    size: int = 0
    new: int = 0
    gap: bool = False


def with_poll(history: bytes, poll: Poll) -> bytes:
    code = (
        poll.status if isinstance(poll.status, int) else _FAILURES.index(poll.status) if poll.status in _FAILURES else 0
    )
    packed = _PACKED.pack(poll.time, code, poll.size, min(poll.new, _GAP - 1) | _GAP * poll.gap)
    return packed + history[: (KEPT - 1) * _PACKED.size]


def polls_in(history: bytes) -> list[Poll]:
    """The latest first."""
    return [
        Poll(time, _FAILURES[code] if code < len(_FAILURES) else code, size, new % _GAP, new >= _GAP)
        for time, code, size, new in _PACKED.iter_unpack(history)
    ]
