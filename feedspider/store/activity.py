"""Who is working, and the counters behind `status` and `report`. Nothing here takes longer in a larger store."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec

from feedspider.model.feeds import TIERS, Feed
from feedspider.store.catalogue import schedule_place
from feedspider.store.connection import Store, pairs
from feedspider.web.platforms import HOSTED
from feedspider.work import View

ALIVE_SECONDS = 15


class Activity:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix = store, store.prefix

    def beat(self, worker: str, state: Mapping[str, Any], counts: Counter[str], answering: list[str]) -> None:
        """Add `counts` to the totals. `answering` are origins that have just answered."""
        commands: list[tuple[Any, ...]] = [("HINCRBY", self._prefix + "counts", *each) for each in counts.items()]
        commands.append(
            ("HSET", self._prefix + "workers", worker, msgspec.json.encode({**state, "at": self._store.now()}))
        )
        if answering:
            commands.append(("HSET", self._prefix + "meta", "answering", " ".join(answering)))
        self._store.batch(commands)

    def leave(self, worker: str) -> None:
        self._store.call("HDEL", self._prefix + "workers", worker)

    def answering(self) -> list[str]:
        return (self._store.call("HGET", self._prefix + "meta", "answering") or b"").decode().split()

    def workers(self) -> list[dict[str, Any]]:
        now, live = self._store.now(), []
        for name, text in sorted(pairs(self._store.call("HGETALL", self._prefix + "workers")).items()):
            state = msgspec.json.decode(text)
            if now - state.pop("at") < ALIVE_SECONDS:
                live.append({"name": name, **state})
            else:
                self.leave(name)
        return live

    def counts(self) -> dict[str, int]:
        """Each name is a mask of groups, a space, and what was counted."""
        return {name: int(n) for name, n in pairs(self._store.call("HGETALL", self._prefix + "counts")).items()}

    def queued(self) -> dict[int, int]:
        """Stored links by their mask of groups."""
        return {int(mask): int(n) for mask, n in pairs(self._store.call("HGETALL", self._prefix + "queued")).items()}

    def lanes_with_work(self, views: list[View]) -> int:
        return sum(self._store.batch([("ZCARD", f"{self._prefix}lanes:{view.id}") for view in views]))

    def next_due(self, tiers: list[str]) -> float | None:
        firsts = self._store.batch([("ZRANGE", f"{self._prefix}due:{tier}", 0, 0, "WITHSCORES") for tier in tiers])
        return min((float(first[1]) for first in firsts if first), default=None)

    def link_limit(self, own: int) -> int:
        """The limit of the crawl that last ran into one, unless ours is lower."""
        return min(int(self._store.call("HGET", self._prefix + "meta", "link_limit") or own), own)

    def set_aside(self) -> int:
        return self._store.call("HLEN", self._prefix + "aside")

    def holds(self) -> dict[str, int]:
        """Lanes that a server has asked to wait, with the seconds left. At most a thousand."""
        now = self._store.now() * 1000
        held = self._store.call("ZRANGEBYSCORE", self._prefix + "holds", now, "+inf", "WITHSCORES", "LIMIT", 0, 1000)
        return {lane: round((float(until) - now) / 1000) for lane, until in pairs(held).items()}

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
        lanes = [(name, n) for name in HOSTED for n in range(self._store.config.platform_lanes)]
        sizes = self._store.batch([("ZCARD", f"{self._prefix}q:@{t} {name}#{n}") for name, n in lanes for t in TIERS])
        backlogs: dict[str, int] = {}
        for at, (name, _) in enumerate(lanes):
            backlogs[name] = max(backlogs.get(name, 0), sum(sizes[at * len(TIERS) : (at + 1) * len(TIERS)]))
        return backlogs

    def due(self, feed: Feed) -> float | None:
        """The feed's time in the schedule, if it is there."""
        if not (place := schedule_place(feed)):
            return None
        scores = self._store.batch(
            [("ZSCORE", f"{self._prefix}{name}:{place[0]}", place[1]) for name in ("due", "late")]
        )
        return next((float(score) for score in scores if score), None)

    def bring_forward(self, tier: str, within: int) -> None:
        """Make all of a tier's feeds due within so many seconds."""
        key, now = f"{self._prefix}due:{tier}", int(self._store.now()) + within
        for page in self._store.scan("ZSCAN", key):
            self._store.call("ZADD", key, "XX", "LT", *(part for member in page[::2] for part in (now, member)))
