"""The spider behind `worker`."""

import json
import time
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from feedspider.actions.plant import plant
from feedspider.actions.visits import revisit_seeds
from feedspider.config import items
from feedspider.errors import WrongCall
from feedspider.model.groups import ALL, Group
from feedspider.model.jobs import Duty
from feedspider.model.seeds import Seed
from feedspider.model.views import DutyView
from feedspider.read.lists.rows import address
from feedspider.read.lists.seeds import joining, starter_hubs
from feedspider.spiders.crawl import CrawlingSpider, view_for
from feedspider.spiders.own import establish_own_groups
from feedspider.spiders.verify import IMPORTS
from feedspider.store.connection import NotAllowed
from feedspider.store.sites import Sites

_LOOK_FOR_REVISITS = 60  # seconds
_START_URLS_KEY = "%(name)s:start_urls"  # as in scrapy-redis


class WorkerSpider(CrawlingSpider):
    """Crawls its groups in turn, and waits for more when they run dry."""

    name = "worker"
    ends = False
    serves_views_in_turn = True

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self._arguments, self._names = arguments, items(arguments.get("groups", "all"))
        self._groups: list[Group] = []
        self._revisits_at = 0.0
        self._barred_keys: set[str] = set()
        view_for(ALL, arguments, ("groups",))  # so that a wrong argument is reported at once
        if not self._names:
            raise WrongCall("name at least one group")

    def prepare(self) -> None:
        establish_own_groups(self.run.store, self.settings)
        self._groups = list(dict.fromkeys(map(self.run.store.groups.now.named, self._names)))
        self.open_views([replace(view_for(group, self._arguments, ("groups",)), hubs=True) for group in self._groups])
        self.run.views += [DutyView(Duty.ADD, rank=2), IMPORTS]

    def hubs(self) -> list[Seed]:
        """A worker starts nothing by itself, but it keeps up the hubs that `seed` or `crawl` has started."""
        hubs = starter_hubs()
        states = Sites(self.run.store).states([hub.site for hub in hubs])
        return [hub for hub, state in zip(hubs, states, strict=True) if state.hub_listing]

    def tend(self, last: bool = False) -> None:
        every_group = self.run.store.groups.now.by_name.values() if ALL in self._groups else ()
        for group in dict.fromkeys([*self._groups, *every_group]):
            self._take_start_urls(group)
        if time.monotonic() >= self._revisits_at and not last:
            names = frozenset() if ALL in self._groups else frozenset(group.name for group in self._groups)
            revisit_seeds(self.run.store, names)
            self._revisits_at = time.monotonic() + min(self.run.config.revisit / 10, _LOOK_FOR_REVISITS)
        super().tend(last)

    def _take_start_urls(self, group: Group) -> None:
        chosen = self.settings.get("REDIS_START_URLS_KEY")
        key = (chosen or _START_URLS_KEY) % {"name": group.name}
        if chosen:
            return self._take_from(key, group)
        if self.run.config.prefix == "feedspider" and key not in self._barred_keys:
            try:
                return self._take_from(key, group)
            except NotAllowed:  # an ACL keeps us to our prefix
                self._barred_keys.add(key)
                self.logger.info("Redis bars the key %s; reading %s instead", key, self.run.store.prefix + key)
        return self._take_from(self.run.store.prefix + key, group)

    def _take_from(self, key: str, group: Group) -> None:
        run = self.run
        if pushed := run.frontier.start_urls(key):
            seeds = [seed for text in pushed if (seed := self._seed_from(text.decode(errors="replace"), group, key))]
            plant(run.store, seeds)
            run.frontier.drop_start_urls(key, pushed)  # only now, so that a crash loses none

    def _seed_from(self, text: str, group: Group, key: str) -> Seed | None:
        """scrapy-redis takes an address, or JSON with a "url"."""
        try:
            row = address(str(json.loads(text)["url"]))
        except (ValueError, KeyError, TypeError, RecursionError):
            row = address(text)
        if not row:
            self.logger.warning("%s: %r is not an address; skipped", key, text[:80])
        return Seed(row.url, groups=joining(group), bare=row.bare) if row else None

    def group_names(self) -> list[str]:
        return [name.lower().lstrip(".") for name in self._names]

    def summary(self, reason: str, seconds: float) -> Iterator[str]:
        yield self.work_done(reason, seconds)
