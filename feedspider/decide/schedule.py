"""When to poll a feed next.

For a given number of polls, the mean delay is least when they are spread in proportion to the square root of the
posting rate. So this estimates the rate hour by hour, and polls when that root has added up to one poll's worth.
Many busy feeds post on the hour or at other set minutes, so their polls are then moved to just after those.
"""

import math
import struct
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from feedspider.model.feeds import Reason

HOUR, DAY = 3600, 86400
FIRST_WAIT = 30 * 60
LONGEST_BACKOFF = 7 * DAY

# A feed that posts once an hour is polled this often an hour. benchmarks/schedule.py shows the trade.
EAGERNESS = 1.62
MEMORY = 30 * DAY  # how slowly the hours and the weekdays are forgotten
HOUR_PRIOR = 0.12  # entries that each hour and each weekday is given, so that none is ever thought silent
DAY_PRIOR = 1.0

SLOT = 120  # seconds; an hour's entries are counted in slots of this length
_SLOTS = HOUR // SLOT
_ENTRIES_FOR_SLOTS = 30  # of late; a quieter feed has no such counts
_PULL = 0.7  # of a busy slot on a poll

_PACKED = struct.Struct("<II31e")


class Rhythm(NamedTuple):
    """Counts of a feed's entries that fade with time, by hour and by weekday in UTC."""

    since: int  # the start of what is known
    at: int  # the moment to which the counts have been faded
    hours: Sequence[float] = (0.0,) * 24
    days: Sequence[float] = (0.0,) * 7
    slots: bytes = b""  # counts by the time within the hour, which are halved when one is full

    @classmethod
    def starting(cls, posted: list[int], now: int) -> "Rhythm":
        """From the dates of the entries that a feed holds when it is first seen."""
        past = [moment for moment in posted if 0 < moment <= now]
        return cls(min(past, default=now), now).with_posts(past, now)

    @classmethod
    def unpack(cls, packed: bytes) -> "Rhythm":
        since, at, *counts = _PACKED.unpack_from(packed)
        return cls(since, at, counts[:24], counts[24:], packed[_PACKED.size :])

    def pack(self) -> bytes:
        return _PACKED.pack(self.since, self.at, *(min(n, 60_000) for n in (*self.hours, *self.days))) + self.slots

    def with_posts(self, posted: Sequence[int], now: int) -> "Rhythm":
        fade = math.exp(-max(now - self.at, 0) / MEMORY)
        hours, days = [n * fade for n in self.hours], [n * fade for n in self.days]
        for moment in posted:
            weight = math.exp((moment - now) / MEMORY)
            hours[moment // HOUR % 24] += weight
            days[moment // DAY % 7] += weight
        return Rhythm(
            self.since, now, hours, days, self._slots_with(posted) if sum(days) >= _ENTRIES_FOR_SLOTS else b""
        )

    def _slots_with(self, posted: Sequence[int]) -> bytes:
        counts = list(self.slots or bytes(_SLOTS))
        for moment in posted:
            counts[slot := moment % HOUR // SLOT] += 1
            if counts[slot] > 255:
                counts = [count // 2 for count in counts]
        return bytes(counts)

    def brought_back_to(self, now: int) -> "Rhythm":
        return self._replace(since=min(self.since, now), at=min(self.at, now))

    def hourly_rate(self, now: int, prior: float = 0) -> float:
        """`prior` is a number of entries to add to those counted."""
        span, age = now - self.since, max(now - self.at, 0)
        hours_watched = MEMORY * -math.expm1(-max(span, HOUR) / MEMORY) / HOUR  # faded as the counts are
        return (sum(self.days) * math.exp(-age / MEMORY) + prior) / hours_watched


def natural_wait(rhythm: Rhythm, now: int, longest: int) -> float:
    total, rate = sum(rhythm.days), rhythm.hourly_rate(now, prior=0.3)
    hours, days = rhythm.hours, rhythm.days
    by_day = [(n + DAY_PRIOR) / (total / 7 + DAY_PRIOR) for n in days]
    moment, owed = now, 1.0
    while moment < now + longest:
        hour = moment // HOUR
        near = 0.7 * hours[hour % 24] + 0.15 * (hours[hour % 24 - 1] + hours[(hour + 1) % 24])
        by_hour = (near + HOUR_PRIOR) / (total / 24 + HOUR_PRIOR)
        polls_a_second = EAGERNESS * math.sqrt(rate * by_hour * by_day[hour // 24 % 7]) / HOUR
        step = (hour + 1) * HOUR - moment
        if polls_a_second * step >= owed:
            return moment - now + owed / polls_a_second
        moment, owed = moment + step, owed - polls_a_second * step
    return longest


def _after_a_busy_slot(slots: bytes, now: int, wait: float) -> float:
    """A poll at a slot's end spares its surplus of entries a whole wait; straying from `wait` costs as its square."""
    total = sum(slots) + _SLOTS
    surplus = list(accumulate((count + 1) / total - 1 / _SLOTS for count in slots))
    reach, due = min(0.6 * wait, HOUR / 2), now + wait

    def gain(slot: int) -> float:
        return _PULL * surplus[slot % _SLOTS] * wait * HOUR - ((slot + 1) * SLOT - due) ** 2 / 2

    near = range(int((due - reach) // SLOT), int((due + reach) // SLOT))
    return (max(near, key=gain) + 1) * SLOT - now if near else wait


def next_wait(
    rhythm: Rhythm, now: int, bounds: tuple[int, int], *, watched: int, hint: int = 0, luck: float = 0.5
) -> tuple[int, Reason]:
    """Seconds to the next poll, and why. `watched` is the feed's age in the catalogue; `luck` is from 0 to 1."""
    least, most = bounds
    wait, reason = natural_wait(rhythm, now, most * 2), Reason.RHYTHM
    # A feed leaves the first 30 minutes gradually, so that wrong dates in its entries do little harm.
    leeway = 1 + watched / (4 * FIRST_WAIT)
    if (eased := min(max(wait, FIRST_WAIT / leeway), FIRST_WAIT * leeway)) != wait:
        wait, reason = eased, Reason.NEW
    wait *= 0.95 + 0.1 * luck
    if rhythm.slots and reason is Reason.RHYTHM:
        wait = _after_a_busy_slot(rhythm.slots, now, wait) + 20 * luck
    if hint > wait:
        wait, reason = hint, Reason.HINT
    # At a bound the jitter points inward, or feeds that were added together would stay together.
    inward = min(most - least, 0.05 * (least if wait <= least else most)) * luck
    if wait <= least:
        return round(least + inward), Reason.LEAST
    return (round(most - inward), Reason.MOST) if wait >= most else (round(wait), reason)


def backoff(failures: int, least: int, luck: float) -> int:
    return round(min(min(least, FIRST_WAIT) * 2 ** min(failures - 1, 20), LONGEST_BACKOFF) * (1 + 0.1 * luck))
