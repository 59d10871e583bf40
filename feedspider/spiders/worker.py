"""The spider behind `worker`."""

import json
from collections.abc import Iterator
from typing import Any

from scrapy_redis.defaults import START_URLS_KEY

from feedspider.config import items
from feedspider.errors import WrongCall
from feedspider.read.lists.rows import address
from feedspider.read.lists.seeds import Seed, starter_hubs
from feedspider.spiders.group import CrawlingSpider, view_for
from feedspider.store.seeds import plant
from feedspider.store.sites import Sites
from feedspider.web import groups
from feedspider.work import ADD, View


class WorkerSpider(CrawlingSpider):
    """Crawls its groups in turn, and waits for more when they run dry."""

    name = "worker"
    ends = False
    takes_turns = True

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self._groups = list(dict.fromkeys(map(groups.group_named, items(arguments.get("groups", "all")))))
        if not self._groups:
            raise WrongCall("name at least one group")
        self._views = [view_for(group, arguments, ("groups",)) for group in self._groups]
        for view in self._views:
            view.hubs = True

    def prepare(self) -> None:
        # A worker starts nothing by itself, but it keeps up the hubs that `seed` or `crawl` has started.
        self.open_views(self._views)
        self.run.frontier.seed(self.current_hubs())
        self.run.views = [*self._views, View(ADD, rank=2)]

    def tend(self, last: bool = False) -> None:
        for group in self._groups:
            for name in [each.name for each in groups.RULED if group is groups.ALL] + [group.name]:
                self._take_start_urls(groups.GROUPS[name])
        super().tend(last)

    def current_hubs(self) -> list[Seed]:
        hubs = starter_hubs()
        started = {row.site for row in Sites(self.run.store).rows(hub.site for hub in hubs) if row.outcome == "hub"}
        return [hub for hub in hubs if hub.site in started]

    def _take_start_urls(self, group: groups.Group) -> None:
        run = self.run
        own = "" if run.config.prefix == "feedspider" else run.store.prefix
        key = self.settings.get("REDIS_START_URLS_KEY", own + START_URLS_KEY) % {"name": group.name}
        if pushed := run.frontier.start_urls(key):
            seeds = [seed for text in pushed if (seed := self._seed_from(text.decode(errors="replace"), group, key))]
            plant(run.store, seeds)
            run.frontier.drop_start_urls(key, pushed)  # only now, so that a crash loses none

    def _seed_from(self, text: str, group: groups.Group, key: str) -> Seed | None:
        """scrapy-redis takes an address, or JSON with a "url"."""
        try:
            row = address(str(json.loads(text)["url"]))
        except (ValueError, KeyError, TypeError, RecursionError):
            row = address(text)
        if not row:
            self.logger.warning("%s: %r is not an address; skipped", key, text[:80])
        return Seed(row.url, groups=group.bit, bare=row.bare) if row else None

    def group_names(self) -> list[str]:
        return [group.name for group in self._groups]

    def summary(self, reason: str, seconds: float) -> Iterator[str]:
        yield self.work_done(reason, seconds)
