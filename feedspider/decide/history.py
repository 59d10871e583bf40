"""A feed's last few polls, packed small: there are millions of these."""

import struct
from typing import NamedTuple

KEPT = 6
_PACKED = struct.Struct("<IHIH")
_GAP = 1 << 15


class PastPoll(NamedTuple):
    time: int
    status: int  # HTTP's, or below 100 the number of a Failure
    size: int = 0
    new: int = 0
    gap: bool = False


def with_poll(history: bytes, poll: PastPoll) -> bytes:
    packed = _PACKED.pack(poll.time, poll.status, poll.size, min(poll.new, _GAP - 1) | _GAP * poll.gap)
    return packed + history[: (KEPT - 1) * _PACKED.size]


def polls_in(history: bytes) -> list[PastPoll]:
    """The latest first."""
    return [
        PastPoll(time, status, size, new % _GAP, new >= _GAP)
        for time, status, size, new in _PACKED.iter_unpack(history)
    ]
