"""When feeds are due. A feed waits in its tier's `due` set, and is in the `late` set while its poll is queued."""

import math
from collections.abc import Sequence

from feedspider.model.feeds import TIERS, Feed
from feedspider.store.connection import Store
from feedspider.store.records import schedule_place
from feedspider.web.platforms import HOSTED


class Timetable:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix = store, store.prefix

    def next_due(self, tiers: Sequence[str]) -> float | None:
        firsts = self._store.batch([("ZRANGE", f"{self._prefix}due:{tier}", 0, 0, "WITHSCORES") for tier in tiers])
        return min((float(first[1]) for first in firsts if first), default=None)

    def tiers(self) -> dict[str, dict[str, int]]:
        now, tiers = self._store.now(), {}
        for tier in TIERS:
            due, late = f"{self._prefix}due:{tier}", f"{self._prefix}late:{tier}"
            waiting, overdue, queued, *firsts = self._store.batch(
                [("ZCARD", due), ("ZCOUNT", due, 0, now), ("ZCARD", late)]
                + [("ZRANGE", key, 0, 0, "WITHSCORES") for key in (due, late)]
            )
            lag = max((now - float(first[1]) for first in firsts if first), default=0)
            tiers[tier] = {"feeds": waiting + queued, "due": overdue + queued, "lag_seconds": max(round(lag), 0)}
        return tiers

    def platform_backlogs(self) -> dict[str, int]:
        """For each platform, the polls that wait in its fullest lane."""
        backlogs, lanes = {}, range(self._store.config.platform_lanes)
        for name in HOSTED:
            keys = [[f"{self._prefix}queue:duty {tier} {name}#{lane}" for lane in lanes] for tier in TIERS]
            sizes = [self._store.batch([("ZCARD", key) for key in of_tier]) for of_tier in keys]
            backlogs[name] = max(map(sum, zip(*sizes, strict=True)))
        return backlogs

    def due(self, feed: Feed) -> float | None:
        """The feed's time, if it has one."""
        if not (place := schedule_place(feed)):
            return None
        tier, member = place
        scores = self._store.batch([("ZSCORE", f"{self._prefix}{name}:{tier}", member) for name in ("due", "late")])
        return next((float(score) for score in scores if score), None)

    def due_between(self, tier: str, start: int, end: float = math.inf) -> list[str]:
        """The ids of the last two thousand."""
        members = self._store.call("ZREVRANGEBYSCORE", f"{self._prefix}due:{tier}", end, start, "LIMIT", 0, 2000)
        return [member.decode().partition(" ")[0] for member in members]

    def bring_forward(self, tier: str, within: int) -> None:
        """Make all of a tier's feeds due within so many seconds."""
        key, latest = f"{self._prefix}due:{tier}", int(self._store.now()) + within
        for page in self._store.scan("ZSCAN", key):
            self._store.call("ZADD", key, "XX", "LT", *(part for member in page[::2] for part in (latest, member)))
