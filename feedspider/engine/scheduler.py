"""Feeds Scrapy's engine from the frontier: leases jobs ahead of it, and stores the acknowledgements behind it."""

import asyncio
import gc
import logging
import time
from collections import deque
from contextlib import suppress
from typing import Protocol, Self, cast

from scrapy import Request, signals
from scrapy.core.engine import EngineState
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from feedspider.engine.run import run_of
from feedspider.engine.turns import Turn
from feedspider.errors import FeedspiderError, StoreDown, StoreFull
from feedspider.model.failures import Failure
from feedspider.model.outcomes import Fate, Outcome
from feedspider.model.replies import Reply

logger = logging.getLogger(__name__)

HORIZON = 60  # a run that ends does not wait for work that is further off
OUTAGE_PATIENCE = 600
OFFLINE_PATIENCE = 60
GRACE = 1.5  # for requests in flight to end, once asked to stop
_IDLE_TICK = 0.4
_BATCH_WHILE_OFFLINE = 8


class Work(Protocol):
    """What the scheduler needs of a spider."""

    ends: bool
    serves_views_in_turn: bool

    def prepare(self) -> None: ...
    def tend(self, last: bool = False) -> None: ...
    def may_end(self) -> bool: ...
    def begin(self, turn: Turn) -> None: ...


class FrontierScheduler(BaseScheduler):
    """Its own queue holds only the few requests that are leased and not yet started. It filters none."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run, self._work = crawler, run_of(crawler), cast(Work, crawler.spider)
        self._requests: deque[Request] = deque()
        self._pump: asyncio.Task[None] | None = None
        self._renewed = self._tended = 0.0
        self._exchanges = 0
        self._down_since: float | None = None
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._give_up_lost_turns, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def enqueue_request(self, request: Request) -> bool:
        self._requests.append(request)
        return True

    def next_request(self) -> Request | None:
        return self._requests.popleft() if self._requests else None

    def has_pending_requests(self) -> bool:
        """Only the frontier can tell that the work is done. With turns out, the engine should never be idle."""
        return bool(self._requests) or (self._run.begun.is_set() and not self._run.turns)

    def _give_up_lost_turns(self) -> None:
        if not self._run.begun.is_set():
            return
        for turn in list(self._run.turns):
            logger.error("A middleware or an overridden parse() has swallowed the work on %s", turn.job.url)
            self._run.tally.totals["set aside"] += 1
            self._run.finish(turn, Outcome(fate=Fate.SET_ASIDE))
        raise DontCloseSpider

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
            self._close_spider(error)

    def _close_spider(self, error: BaseException | None = None) -> None:
        self._run.error, self._run.stopping = self._run.error or error, True
        self._run.claims.close()
        reason, mode = ("failed", "fast") if error else ("finished", "graceful")
        closing = self._crawler.engine.close_spider_async(reason=reason, mode=mode, error=bool(error))  # type: ignore[arg-type]
        self._closing = asyncio.create_task(closing)

    async def _keep_pumping(self) -> None:
        await self._run.begun.wait()
        self._work.prepare()
        while True:
            self._notice_a_stop()
            try:
                wait = self._exchange()
                if self._is_done(wait):
                    return self._close_spider()
            except StoreDown as error:
                self._note_outage(error)
                await asyncio.sleep(1)
            else:
                await self._rest(_IDLE_TICK if wait is None else min(wait, _IDLE_TICK))

    def _notice_a_stop(self) -> None:
        engine = self._crawler.engine
        if engine.state is EngineState.SPIDER_CLOSING and not self._run.stopping:
            self._run.stopping = True
            asyncio.get_running_loop().call_later(GRACE, engine.downloader.close)

    async def _rest(self, seconds: float) -> None:
        """Until a job is finished, or for so long."""
        run = self._run
        if not run.finished and not run.claims.waiting:
            run.wake.clear()
        timer = asyncio.get_running_loop().call_later(seconds, run.wake.set)
        # Several acknowledgements in one exchange cost much less than one each.
        await asyncio.sleep(0.015 if len(run.turns) > 8 else 0.002)
        await run.wake.wait()
        timer.cancel()

    def _exchange(self) -> float | None:
        """Returns the seconds until there may be more work, or None if there is none."""
        run, room = self._run, self._room()
        self._keep_house()
        self._exchanges += 1
        start = self._exchanges % len(run.views) if self._work.serves_views_in_turn else 0
        leases, wait = run.frontier.exchange(
            run.finished,
            run.views[start:] + run.views[:start],
            room,
            in_turn=self._work.serves_views_in_turn,
            takes_suspect=not any(turn.lease.is_suspect for turn in run.turns),
            claims=run.claims.waiting,
            answer=run.claims.answer,
        )
        run.finished.clear()
        if self._down_since:
            logger.warning("Redis is back; going on")
        run.outage = self._down_since = None
        for lease in leases:
            turn = Turn(lease, lease.job, lease.context, lease.ticket.address)
            run.turns.add(turn)
            self._work.begin(turn)
        return _IDLE_TICK if wait is not None and len(leases) == room else wait

    def _keep_house(self) -> None:
        run, now = self._run, time.monotonic()
        if now - self._tended > 1 and not run.stopping:
            self._tended = now
            run.store.groups.refresh()
            self._work.tend()
        if run.turns and now - self._renewed > run.config.lease_seconds / 5:
            run.frontier.renew((turn.lease, turn.address) for turn in run.turns)
            self._renewed = now

    def _room(self) -> int:
        run = self._run
        batch = min(run.config.batch, _BATCH_WHILE_OFFLINE) if run.network.down_since else run.config.batch
        return 0 if run.stopping else max(batch - len(run.turns), 0)

    def _is_done(self, wait: float | None) -> bool:
        run, network = self._run, self._run.network
        if not self._work.ends or run.stopping:
            return False
        patience = OFFLINE_PATIENCE if network.has_answered else 2
        if network.down_since and time.monotonic() - network.down_since > patience:
            cause = "" if network.fault is Failure.OFFLINE else f": {network.fault}"
            raise FeedspiderError(f"the network cannot be reached{cause}; nothing is lost, so run this again later")
        is_busy = run.turns or run.finished or self._requests or self._crawler.engine.downloader.active
        return not is_busy and (wait is None or wait > HORIZON) and self._work.may_end()

    def _note_outage(self, error: StoreDown) -> None:
        now = time.monotonic()
        self._run.outage = error
        self._run.claims.refuse()
        if self._work.ends and (isinstance(error, StoreFull) or now - (self._down_since or now) > OUTAGE_PATIENCE):
            raise error
        if not self._down_since:
            self._down_since = now
            logger.warning("%s; waiting for it", error)

    def close(self, reason: str) -> None:
        """Store what is finished, and give back what was not. If that fails, the leases run out."""
        run = self._run
        if self._pump:
            self._pump.cancel()
        for turn in list(run.turns):
            turn.sent = turn.sent or Reply(turn.job.url, requested=True)  # it may have gone out
            run.finish(turn, Outcome(fate=Fate.KEEP))
        if run.views and not run.outage:
            with suppress(StoreDown):
                run.frontier.exchange(run.finished, [], 0)
                self._work.tend(last=True)
