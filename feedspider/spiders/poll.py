"""The spider behind `poll`."""

import time
from collections.abc import Iterator
from typing import Any

from feedspider.actions.polls import hasten_new_feeds, mend_schedule
from feedspider.config import checked, duration, items
from feedspider.engine.polling import Poller
from feedspider.engine.turns import Turn
from feedspider.errors import StoreFull, WrongCall
from feedspider.model.failures import POSTPONED, Failure
from feedspider.model.feeds import TIERS
from feedspider.model.jobs import Duty, LinkCheck, Poll
from feedspider.model.replies import Reply
from feedspider.model.views import DutyView
from feedspider.spiders.base import FrontierSpider
from feedspider.spiders.verify import IMPORTS
from feedspider.store.archive import Archive
from feedspider.store.entries import Entries
from feedspider.store.timetable import Timetable
from feedspider.terminal import ending, plural, program, span

_MENDING_SECONDS = 600


def tiers_named(text: object) -> list[str]:
    names = [name.lower() for name in items(text)]
    if unknown := [name for name in names if name not in TIERS]:
        raise WrongCall(f"there is no tier {unknown[0]!r}; the tiers are {', '.join(TIERS)}")
    return [tier for tier in TIERS if tier in names or not names]


class PollSpider(FrontierSpider):
    """Keeps the catalogue's feeds fresh."""

    name = "poll"

    def __init__(self, once: object = "", tier: str = "", every: str = "", **_: Any) -> None:
        super().__init__()
        self.ends = str(once).lower() in ("1", "true", "yes")
        self._tiers = tiers_named(tier)
        self._every = checked("--every", every, duration) if every else 0
        self._archive_fails, self._mends_at = False, 0.0
        self._next_due: float | None = None

    def prepare(self) -> None:
        run = self.run
        self._poller, self._entries, self._archive = Poller(run, self._every), Entries(run.store), Archive(run.store)
        due_by = int(run.store.now()) if self.ends else 0
        tiers = [DutyView(tier, 3 + TIERS.index(tier), is_tier=True, due_by=due_by) for tier in self._tiers]
        run.views = [
            DutyView(Duty.PING, 0),
            DutyView(Duty.LINKS, 1),
            *tiers,
            DutyView(Duty.ADD, 6),
            DutyView(Duty.REPAIR, 7),
            IMPORTS,
        ]

    def tend(self, last: bool = False) -> None:
        if time.monotonic() >= self._mends_at:
            mend_schedule(self.run.store)
            if self._every:
                hasten_new_feeds(self.run.store, self._tiers, self._every)
            self._mends_at = time.monotonic() + min(self._every or _MENDING_SECONDS, _MENDING_SECONDS)
        self._entries.publish_overdue()
        try:
            self._archive.catch_up()
            self._archive_fails = False
        except StoreFull as error:
            if self.ends:
                raise
            if not self._archive_fails:
                self.logger.warning("%s", error)
            self._archive_fails = True

    def may_end(self) -> bool:
        return not self._entries.publish_overdue()

    def begin(self, turn: Turn) -> None:
        if not isinstance(turn.job, Poll) or self._poller.give_address(turn, turn.job):
            super().begin(turn)

    async def settle(self, turn: Turn, reply: Reply) -> list[Any]:
        job = turn.job
        is_postponed = reply.failure in POSTPONED and reply.failure is not Failure.BLOCKLISTED
        if isinstance(job, Poll) and not is_postponed:
            await self._poller.poll(turn, job, reply)
        elif isinstance(job, LinkCheck) and not is_postponed:
            await self._poller.check_link(turn, job, reply)
        else:
            return await super().settle(turn, reply)
        return []

    def queue_length(self) -> int:
        timetable = Timetable(self.run.store)
        self._next_due = timetable.next_due(self._tiers)
        return sum(state["due"] for tier, state in timetable.tiers().items() if tier in self._tiers)

    def _polls(self) -> int:
        return sum(number for name, number in self.run.tally.totals.items() if name.startswith("poll "))

    def _work_done(self) -> str:
        totals = self.run.tally.totals
        results = f"{totals['poll 304']:,} not modified, {totals['poll failed']:,} failed"
        return f"{plural(self._polls(), 'poll')} ({results}), {plural(totals['entries'], 'new entry', 'new entries')}"

    def progress(self, queue: int, rate: float) -> str:
        if not (queue or rate) and self._next_due:
            return f"{self._work_done()} | the next is due at {time.strftime('%H:%M', time.localtime(self._next_due))}"
        return f"{self._work_done()} | {queue:,} due | {rate:.0f} requests/s"

    def summary(self, reason: str, seconds: float) -> Iterator[str]:
        yield f"{ending(reason, seconds)}: {self._work_done()}."
        if self.ends and self._next_due and not self._polls():
            yield f"The next poll is due in {span(max(self._next_due - time.time(), 0))}; --force polls every feed now."
        if self.run.tally.totals["entries"]:
            yield f"Next: {program()} entries"
