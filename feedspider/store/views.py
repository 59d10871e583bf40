"""The indexes through which runs see the frontier."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from feedspider.model.seeds import Seed
from feedspider.model.views import CrawlView, DutyView, View
from feedspider.store.connection import Store, pairs
from feedspider.store.groups import StoredGroups
from feedspider.store.scripts import CRAWL_RANK

READ_VIEW = "read-"  # how the id of one run of `read` begins
IDLE_SECONDS = 86400  # after this long unused, a view is dropped


def view_entry(view: View, groups: StoredGroups) -> dict[str, Any]:
    """A view as lease.lua takes it."""
    if isinstance(view, DutyView):
        entry = {"id": view.id, "rank": view.rank, "is_tier": view.is_tier}
        return entry | {"due_by": view.due_by} if view.due_by else entry
    return {
        "id": view.id,
        "rank": CRAWL_RANK,
        "is_crawl": True,
        "mask": groups.mask_of(view.groups),
        "scoped": view.scoped,
        "anywhere": view.anywhere,
        "hubs": view.hubs,
        "has_terms": bool(view.terms),
    }


class Views:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix = store, store.prefix

    def open(self, view: CrawlView, seeds: Sequence[Seed] = ()) -> CrawlView:
        """The view with its id. Call this before its seeds are planted."""
        scope = sorted({seed.url for seed in seeds}) if view.scoped else []
        config = self._store.config
        rule = msgspec.json.encode([view, scope, config.platform_lanes, config.hub_pages], order="deterministic")
        view = replace(view, id=xxh3_64_hexdigest(rule))
        self.drop_idle()
        self.keep(view.id)
        self._store.call("HDEL", self._prefix + "meta", "link_limit")
        if (
            view.scoped and not view.hubs
        ):  # planting its seeds touches all that it covers, so older changes do not matter
            sequence = self._store.call("HGET", self._prefix + "meta", "sequence")
            self._store.call("HSETNX", self._prefix + "cursors", view.id, sequence or 0)
        return view

    def keep(self, view: str) -> None:
        self._store.call("ZADD", self._prefix + "views", self._store.now(), view)

    def drop_idle(self) -> None:
        for idle in self._store.call("ZRANGEBYSCORE", self._prefix + "views", 0, self._store.now() - IDLE_SECONDS):
            self.drop(idle.decode())

    def drop_crawls(self) -> None:
        for view in self._store.call("ZRANGE", self._prefix + "views", 0, -1):
            if not view.startswith(READ_VIEW.encode()):
                self.drop(view.decode())

    def drop(self, view: str) -> None:
        """A duty's jobs go with its view. A crawl's stay, for other views."""
        prefix, lanes = self._prefix, f"{self._prefix}lanes:{view}"
        self._store.call("HDEL", prefix + "cursors", view)
        for page in self._store.scan("ZSCAN", lanes):
            keys = [key for lane in pairs(page) for key in (f"view:{view}:{lane}", f"queue:duty {view} {lane}")]
            self._store.call("UNLINK", *(prefix + key for key in keys))
        self._store.batch(
            [("UNLINK", lanes, f"{prefix}scope:{view}", f"{prefix}warm:{view}"), ("ZREM", prefix + "views", view)]
        )

    def lanes_with_work(self, views: Sequence[View]) -> int:
        return sum(self._store.batch([("ZCARD", f"{self._prefix}lanes:{view.id}") for view in views]))
