"""What the parts of one running spider share."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import ParamSpec, Self, TypeVar

from scrapy.crawler import Crawler

from feedspider.errors import StoreDown, WrongCall
from feedspider.net.network import Network
from feedspider.store.connection import Store
from feedspider.store.frontier import Frontier
from feedspider.web import groups
from feedspider.web.places import place_of_site
from feedspider.web.replies import POSTPONED, Failure, Reply
from feedspider.work import Ack, Lease, View

P = ParamSpec("P")
T = TypeVar("T")

MAX_SITES_SUMMED_UP = 50_000


class Run:
    network: Network

    def __init__(self, store: Store) -> None:
        self.store, self.config = store, store.config
        self.frontier = Frontier(store)
        self.views: list[View] = []
        self.totals: Counter[str] = Counter()  # of this run
        self.unsaved: Counter[str] = Counter()  # not yet added to the store's counters
        self.sites: set[str] = set()
        self.latest_find = ""
        self.error: BaseException | None = None  # why it gave up
        self.stopping = False
        self.outage: StoreDown | None = None
        self.held: dict[str, Lease] = {}
        self.finished: list[Ack] = []
        self.wake = asyncio.Event()

    def view_of(self, lease: Lease) -> View:
        return next(view for view in self.views if view.id == lease.view)

    def finish(self, ack: Ack) -> None:
        """Hand the job in. The scheduler stores it with its next exchange."""
        if self.held.pop(ack.lease.token, None):
            self.finished.append(ack)
            self.wake.set()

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

    def count(self, lease: Lease, name: str, amount: int = 1) -> None:
        """Count under the groups of the site for whose sake the job was done."""
        mask = 0
        if lease.on_behalf:
            mask = lease.score % groups.MASKS | lease.facts.seeded | place_of_site(lease.owner).mask
        self.totals[name] += amount
        self.unsaved[f"{0 if lease.facts.hub else mask} {name}"] += amount

    def count_request(self, lease: Lease, reply: Reply) -> None:
        if reply.failure is Failure.OFFLINE or reply.failure not in POSTPONED:
            self.count(lease, "requests" if lease.on_behalf else "other requests")
            if reply.failure:
                self.count(lease, f"error {reply.failure.value}")


class Component:
    """A middleware or a pipeline."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))


def run_of(crawler: Crawler) -> Run:
    if not isinstance(run := getattr(crawler.spider, "run", None), Run):
        raise WrongCall("with this project's settings only its own spiders can run; try `scrapy find URL`")
    return run
