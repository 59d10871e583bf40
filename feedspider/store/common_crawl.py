"""How far each unfinished reading of Common Crawl's index has come."""

import msgspec

from feedspider.model.common_crawl import Plan, Position
from feedspider.store.connection import Store


class Bookmark:
    def __init__(self, store: Store, name: str) -> None:
        self._store, self._key = store, f"{store.prefix}common-crawl:{name}"

    def read(self) -> tuple[Plan, Position] | None:
        plan, position = self._store.call("HMGET", self._key, "plan", "position")
        if not plan:
            return None
        return msgspec.json.decode(plan, type=Plan), msgspec.json.decode(position, type=Position)

    def begin(self, plan: Plan) -> None:
        self._store.call("HSET", self._key, "plan", msgspec.json.encode(plan), "position", "{}")

    def move(self, position: Position) -> None:
        self._store.call("HSET", self._key, "position", msgspec.json.encode(position))

    def drop(self) -> None:
        self._store.call("DEL", self._key)


def links_stored(store: Store) -> int:
    return int(store.call("HGET", store.prefix + "meta", "links") or 0)
