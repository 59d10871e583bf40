"""Who is working, and the counters behind `status` and `report`. Nothing here takes longer in a larger store."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec

from feedspider.model.groups import Names
from feedspider.store.connection import Command, Store, pairs

ALIVE_SECONDS = 15

Tallies = Mapping[tuple[Names, str], Any]  # by the groups that a thing was done for, and what was counted


def of_group(tallies: Tallies, group: str | None = None) -> Counter[str]:
    """The counters of one group, or of all."""
    chosen: Counter[str] = Counter()
    for (groups, name), number in tallies.items():
        if not group or group in groups:
            chosen[name] += number
    return chosen


class Activity:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix = store, store.prefix

    def _stored(self, tallies: Tallies) -> dict[str, Any]:
        return {f"{self._store.groups.now.mask_of(groups)} {name}": n for (groups, name), n in tallies.items()}

    def _loaded(self, stored: Mapping[str, Any]) -> Tallies:
        tallies: Counter[tuple[Names, str]] = Counter()
        for key, number in stored.items():
            mask, _, name = key.partition(" ")
            tallies[self._store.groups.now.names_of(int(mask)), name] += number
        return tallies

    def beat(self, worker: str, state: Mapping[str, Any], rates: Tallies, counts: Tallies) -> None:
        """Say that the worker is alive, and add `counts` to the totals."""
        commands: list[Command] = [("HINCRBY", self._prefix + "counts", *each) for each in self._stored(counts).items()]
        text = msgspec.json.encode({**state, "rates": self._stored(rates), "at": self._store.now()})
        self._store.batch([*commands, ("HSET", self._prefix + "workers", worker, text)])

    def leave(self, worker: str) -> None:
        self._store.call("HDEL", self._prefix + "workers", worker)

    def note_answering(self, origins: list[str]) -> None:
        if origins:
            self._store.call("HSET", self._prefix + "meta", "answering", " ".join(origins))

    def answering(self) -> list[str]:
        """Some origins that have answered lately."""
        return (self._store.call("HGET", self._prefix + "meta", "answering") or b"").decode().split()

    def workers(self) -> list[dict[str, Any]]:
        return [worker | {"rates": self._loaded(worker["rates"])} for worker in live_workers(self._store)]

    def counts(self) -> Tallies:
        stored = pairs(self._store.call("HGETALL", self._prefix + "counts"))
        return self._loaded({key: int(number) for key, number in stored.items()})

    def links_queued(self, group: str | None = None) -> int:
        counts = pairs(self._store.call("HGETALL", self._prefix + "queued"))
        names_of = self._store.groups.now.names_of
        return sum(int(number) for mask, number in counts.items() if not group or group in names_of(int(mask)))

    def link_limit(self) -> int:
        """The limit of the crawl that last ran into one, unless ours is lower."""
        own = self._store.config.max_links
        return min(int(self._store.call("HGET", self._prefix + "meta", "link_limit") or own), own)

    def set_aside(self) -> int:
        return self._store.call("HLEN", self._prefix + "set-aside")

    def holds(self) -> dict[str, int]:
        """Lanes that a server has asked to wait, with the seconds left. At most a thousand."""
        now = self._store.now() * 1000
        held = self._store.call("ZRANGEBYSCORE", self._prefix + "holds", now, "+inf", "WITHSCORES", "LIMIT", 0, 1000)
        return {lane: round((float(until) - now) / 1000) for lane, until in pairs(held).items()}


def live_workers(store: Store) -> list[dict[str, Any]]:
    now, key, live = store.now(), store.prefix + "workers", []
    for name, text in sorted(pairs(store.call("HGETALL", key)).items()):
        state = msgspec.json.decode(text)
        if now - state.pop("at") < ALIVE_SECONDS:
            live.append({"name": name, **state})
        else:
            store.call("HDEL", key, name)
    return live
