"""Feeds Scrapy's engine from the frontier: leases jobs ahead of it, and stores the acknowledgements behind it."""

import asyncio
import gc
import logging
import time
from collections import deque
from contextlib import suppress
from typing import Any, Self

from scrapy import Request, signals
from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler
from scrapy_redis.queue import Base
from scrapy_redis.scheduler import Scheduler

from feedspider.engine.run import Run, run_of
from feedspider.errors import FeedspiderError, StoreDown, StoreFull
from feedspider.spiders.base import FrontierSpider
from feedspider.work import Ack

logger = logging.getLogger(__name__)

HORIZON = 60  # a run that ends does not wait for work that is further off
OUTAGE_PATIENCE = 600
OFFLINE_PATIENCE = 60
GRACE = 1.5  # for requests in flight to end, once asked to stop
_IDLE_TICK = 0.4


class LeasedQueue(Base):
    """The few requests that are leased and not yet started. The queue proper is the frontier."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._requests: deque[Request] = deque()

    def __len__(self) -> int:
        return len(self._requests)

    def push(self, request: Request) -> None:
        self._requests.append(request)

    def pop(self, timeout: float = 0) -> Request | None:
        return self._requests.popleft() if self._requests else None


class FrontierScheduler(Scheduler):
    spider: FrontierSpider

    def __init__(self, crawler: Crawler, run: Run) -> None:
        # Every request has dont_filter, so the filter is never asked: the frontier knows what has been fetched.
        queue = crawler.settings["SCHEDULER_QUEUE_CLASS"]
        super().__init__(run.store.client, persist=True, queue_cls=queue, dupefilter=object())
        self._crawler, self._run = crawler, run
        self._pump: asyncio.Task[None] | None = None
        self._renewed = self._tended = self._turn = 0.0
        self._down_since: float | None = None
        crawler.signals.connect(self._start, signals.engine_started)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, run_of(crawler))

    def has_pending_requests(self) -> bool:
        return True  # only the frontier can tell that the work is done

    def _start(self) -> None:
        gc.freeze()
        gc.set_threshold(20_000, 20, 20)
        self._pump = asyncio.create_task(self._keep_pumping())
        self._pump.add_done_callback(self._pump_ended)

    def _pump_ended(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            if not isinstance(error, FeedspiderError | BrokenPipeError):
                logger.error("The scheduler failed", exc_info=error)
                error = FeedspiderError(f"internal error: {error!r}")
            self._close(error)

    def _close(self, error: BaseException | None = None) -> None:
        self._run.error, self._run.stopping = self._run.error or error, True
        closing = self._crawler.engine.close_spider_async(
            reason="failed" if error else "finished", mode="fast", error=bool(error)
        )
        self._closing = asyncio.create_task(closing)

    async def _keep_pumping(self) -> None:
        run, engine, loop = self._run, self._crawler.engine, asyncio.get_running_loop()
        while True:
            if engine.state is EngineState.SPIDER_CLOSING and not run.stopping:
                run.stopping = True
                loop.call_later(GRACE, engine.downloader.close)
            try:
                wait = self._exchange()
                if self._is_done(wait):
                    return self._close()
            except StoreDown as error:
                self._note_outage(error)
                await asyncio.sleep(1)
                continue
            run.wake.clear()
            timer = loop.call_later(min(_IDLE_TICK, _IDLE_TICK if wait is None else wait), run.wake.set)
            # Several acknowledgements in one exchange cost much less than one each.
            await asyncio.sleep(0.015 if len(run.held) > 8 else 0.002)
            await run.wake.wait()
            timer.cancel()

    def _exchange(self) -> float | None:
        run, now = self._run, time.monotonic()
        if now - self._tended > 1 and not run.stopping:
            self._tended = now
            self.spider.tend()
        if run.held and now - self._renewed > run.config.lease_seconds / 5:
            run.frontier.renew(run.held.values())
            self._renewed = now
        offline = run.network.down_since is not None
        room = (
            0 if run.stopping else max((min(8, run.config.batch) if offline else run.config.batch) - len(run.held), 0)
        )
        views = run.views
        if self.spider.takes_turns:
            self._turn += 1
            start = int(self._turn) % len(views)
            views = views[start:] + views[:start]
        has_suspect = any(lease.strikes >= 2 for lease in run.held.values())
        leases, wait = run.frontier.exchange(
            run.finished, views, room, fair=self.spider.takes_turns, suspect=not has_suspect
        )
        run.finished.clear()
        if self._down_since:
            logger.warning("Redis is back; going on")
        run.outage = self._down_since = None
        for lease in leases:
            run.held[lease.token] = lease
            self._crawler.engine.crawl(self.spider.request_for(Ack(lease)))
        return _IDLE_TICK if wait is not None and len(leases) == room else wait

    def _is_done(self, wait: float | None) -> bool:
        run = self._run
        if not self.spider.ends or run.stopping:
            return False
        down_since = run.network.down_since
        if down_since and time.monotonic() - down_since > (OFFLINE_PATIENCE if run.network.has_answered else 2):
            raise FeedspiderError(self._why_offline())
        return not run.held and (wait is None or wait > HORIZON) and self.spider.may_end()

    def _why_offline(self) -> str:
        if fault := getattr(self._crawler.engine.downloader, "proxy_fault", None):
            return f"the network cannot be reached: {fault}; nothing is lost, so run this again when that is put right"
        return "the network cannot be reached; nothing is lost, so run this again when it is back"

    def _note_outage(self, error: StoreDown) -> None:
        now = time.monotonic()
        self._run.outage = error
        if self.spider.ends and (isinstance(error, StoreFull) or now - (self._down_since or now) > OUTAGE_PATIENCE):
            raise error
        if not self._down_since:
            self._down_since = now
            logger.warning("%s; waiting for it", error)

    def close(self, reason: str) -> None:
        """Store what is finished, and give back what was not started. If that fails, the leases run out."""
        run = self._run
        if self._pump:
            self._pump.cancel()
        for lease in list(run.held.values()):
            run.finish(Ack(lease, keep=True, rest=run.config.delay))
        if not run.outage:
            with suppress(StoreDown):
                run.frontier.exchange(run.finished, [], 0)
                self.spider.tend(last=True)
