"""What the parts of one running spider share."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, Self, TypeVar
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler

from feedspider.actions.admit import record_unverified
from feedspider.actions.plant import plant_heir
from feedspider.config import Config
from feedspider.decide.before import allows
from feedspider.decide.waits import pace_after
from feedspider.engine.addresses import Claims
from feedspider.engine.tally import Tally, groups_served
from feedspider.engine.turns import Turn
from feedspider.errors import StoreDown
from feedspider.model.outcomes import Fate, Outcome, Pace
from feedspider.model.views import View
from feedspider.net.network import Network
from feedspider.store.acks import Ack
from feedspider.store.connection import Store
from feedspider.store.frontier import Frontier
from feedspider.store.opening import open_store

P = ParamSpec("P")
T = TypeVar("T")


class Run:
    network: Network

    def __init__(self, store: Store) -> None:
        self.store, self.config = store, store.config
        self.frontier = Frontier(store)
        self.views: list[View] = []
        self.tally = Tally()
        self.begun = asyncio.Event()  # `fetch`, `shell` and `parse` open a spider, but never start it
        self.stopping = False
        self.error: BaseException | None = None  # why it gave up
        self.error_is_shown = False  # by the command that has launched it
        self.outage: StoreDown | None = None
        self.turns: set[Turn] = set()
        self.finished: list[Ack] = []
        self.wake = asyncio.Event()
        self.claims = Claims(self.wake)

    def finish(self, turn: Turn, outcome: Outcome) -> None:
        """Hand the job in. The scheduler stores it with its next exchange."""
        if turn not in self.turns:
            return
        self.turns.remove(turn)
        delay = self.config.delay
        pace = pace_after(turn.job, turn.context, turn.sent, delay, turn.crawl_delay) if turn.sent else Pace()
        self.finished.append(Ack(turn.lease, outcome, pace, turn.address))
        self.wake.set()

    async def conclude(self, turn: Turn, outcome: Outcome) -> None:
        """Store the parts of the outcome that are no part of the acknowledgement, and finish."""
        if outcome.unverified:
            await self.patiently(record_unverified, self.store, outcome.unverified, int(time.time()))
        if outcome.seed_moves_to:
            await self.patiently(plant_heir, self.store, turn.job.url, outcome.seed_moves_to, turn.context)
        self.finish(turn, outcome)

    def skip(self, turn: Turn, outcome: Outcome) -> None:
        """Finish a job that needs no request."""
        view = turn.context.view
        if view and outcome.fate is Fate.PASS_OVER:
            self.frontier.pass_over(turn.lease, partial(allows, view.terms, site=turn.context.site))
        self.finish(turn, outcome)

    def count(self, turn: Turn, name: str, amount: int = 1) -> None:
        self.tally.count(groups_served(turn.lease, self.store.groups.now), name, amount)

    async def patiently(self, call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Use the store, waiting out any outage. Only the scheduler tries meanwhile, since each try can block."""
        while True:
            while self.outage:
                if self.stopping:
                    raise self.outage
                await asyncio.sleep(0.2)
            try:
                return call(*args, **kwargs)
            except StoreDown as error:
                self.outage = error
                self.wake.set()


_runs: WeakKeyDictionary[Crawler, Run] = WeakKeyDictionary()


def run_of(crawler: Crawler) -> Run:
    if crawler not in _runs:
        _runs[crawler] = Run(open_store(Config.from_settings(crawler.settings)))
    return _runs[crawler]


class Component:
    """A middleware or a pipeline of the spiders that work on the frontier."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run = crawler, run_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
