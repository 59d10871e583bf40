"""The spider behind `poll`."""

import random
import time
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from feedspider.config import checked, duration, items
from feedspider.decide import candidates
from feedspider.decide import polls as update
from feedspider.decide.polls import Effects, Polled, Timing
from feedspider.engine.messages import LeasedRequest
from feedspider.engine.parsing import parse
from feedspider.errors import StoreFull, WrongCall
from feedspider.model.feeds import TIERS, Feed
from feedspider.output.terminal import ending, plural, program, span
from feedspider.spiders.base import FrontierSpider
from feedspider.store.activity import Activity
from feedspider.store.admit import merge_moved
from feedspider.store.archive import Archive
from feedspider.store.catalogue import Catalogue, Reading
from feedspider.store.entries import Entries, pending_entry
from feedspider.store.packing import unpack
from feedspider.web.places import place_of
from feedspider.web.replies import POSTPONED, Failure, Reply
from feedspider.work import ADD, HEAD, PING, REPAIR, Ack, Job, Kind, NewJob, View

_ALIASES_TRIED = 4
_HEAD_REFUSED = (400, 403, 405, 501)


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
        self._archive_fails = False
        self._next_due: float | None = None

    def prepare(self) -> None:
        run = self.run
        self._catalogue, self._entries, self._archive = Catalogue(run.store), Entries(run.store), Archive(run.store)
        until = int(run.store.now()) if self.ends else -1
        tiers = [View(f"@{tier}", rank=3 + TIERS.index(tier), promote_until=until) for tier in self._tiers]
        run.views = [View(PING, rank=0), View(HEAD, rank=1), *tiers, View(ADD, rank=6), View(REPAIR, rank=7)]

    def tend(self, last: bool = False) -> None:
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

    def request_for(self, ack: Ack) -> LeasedRequest:
        job, feed = ack.lease.job, ack.lease.feed
        is_poll = job.kind is Kind.POLL and feed and feed.polling
        # Since it was queued the feed may have left the schedule, or moved out of this lane.
        if is_poll and feed and not job.url and (feed.tier or not job.slot) and place_of(feed.url).site == job.site:
            job.url = feed.url
        request = super().request_for(ack)
        if is_poll and feed and feed.polling and not job.alias:
            request.conditions = update.conditions(feed.polling, time.time())
        elif job.kind is Kind.HEAD:
            request.cut = 0
        return request

    async def settle(self, ack: Ack, reply: Reply) -> bool:
        kind = ack.lease.job.kind
        if kind is Kind.POLL and reply.failure in (Failure.KNOWN, Failure.BLOCKLISTED):
            await self.run.patiently(self._put_off, ack, reply)
        elif reply.failure in POSTPONED or kind not in (Kind.POLL, Kind.HEAD):
            return await super().settle(ack, reply)
        elif reply.location and not reply.failure and candidates.follow(ack, reply):
            pass
        elif kind is Kind.POLL:
            await self._settle_poll(ack, reply)
        elif reply.status in _HEAD_REFUSED and ack.lease.job.method == "HEAD":
            ack.jobs.append(NewJob(replace(ack.lease.job, method="GET"), HEAD, rank=0))
        else:
            await self.run.patiently(self._entries.publish, ack.lease.job.entry, reply.status or None)
        return False

    def _put_off(self, ack: Ack, reply: Reply) -> None:
        """Put a feed that may not be fetched now back in the schedule."""
        feed_id = ack.lease.job.feed
        while stored := (reading := self._catalogue.read(ids=[feed_id])).records[feed_id]:
            if state := (feed := unpack(stored)).polling:
                state.due = max(state.due, state.not_before, int(time.time() + reply.wait))
            if self._catalogue.commit(feed, reading, entries=[]):
                return

    async def _settle_poll(self, ack: Ack, reply: Reply) -> None:
        job, feed = ack.lease.job, ack.lease.feed
        assert feed
        assert feed.polling
        polled = Polled(reply)
        if not reply.failure and (
            job.alias or (reply.status != 304 and update.digest_of(reply.body) != feed.polling.digest)
        ):
            parsed = await parse(reply)
            if isinstance(parsed, Failure):
                reply.failure = parsed
            elif job.alias and not update.is_same_feed(feed, feed.polling, parsed):
                reply.failure = Failure.NOT_FEED
            else:
                polled.parsed = parsed
        if reply.failure:
            own = Reply(feed.url, job.status, failure=Failure[job.failure]) if job.alias else reply
            assert own.failure
            if job.alias < min(len(feed.aliases), _ALIASES_TRIED) and update.is_dying(feed.polling, own.failure):
                alias = Job(Kind.POLL, feed.aliases[job.alias], feed=feed.id, slot=job.slot, alias=job.alias + 1)
                alias.failure, alias.status = own.failure.name, own.status
                ack.jobs.append(NewJob(alias, ack.lease.owner, rank=0))
                return
            polled.reply = own
        elif job.alias:
            polled.address = job.address or job.url
        elif job.via and (target := job.address or job.url) != feed.url:
            polled.moved_to = target
        if recorded := await self.run.patiently(self._record, ack, polled):
            self._count(ack, polled, *recorded)

    def _record(self, ack: Ack, polled: Polled) -> tuple[Feed, Effects] | None:
        config, feed_id = self.run.config, ack.lease.job.feed
        reading = Reading(records={feed_id: ack.lease.stored})
        while (stored := reading.records[feed_id]) and (feed := unpack(stored)).state != "removed":
            now, url = int(time.time()), feed.url
            effects = update.apply_poll(
                feed, polled, Timing(now, config.bounds(feed.tier), random.random(), self._every)
            )
            other = self._catalogue.at(feed.url) if feed.url != url else None
            entries = [pending_entry(feed, entry, now, config.check_links) for entry in effects.entries]
            entries += [pending_entry(feed, entry, now, False, correction=True) for entry in effects.corrections]
            if self._catalogue.commit(feed, reading, entries=entries):
                if other and other.id != feed.id:
                    merge_moved(self.run.store, *((feed.id, other.id) if other.works else (other.id, feed.id)))
                return feed, effects
            reading = self._catalogue.read(ids=[feed_id])
        return None

    def _count(self, ack: Ack, polled: Polled, feed: Feed, effects: Effects) -> None:
        run, lease, reply = self.run, ack.lease, polled.reply
        assert feed.polling
        result = (
            "failed" if reply.failure else "304" if reply.status == 304 else "changed" if polled.parsed else "unchanged"
        )
        run.count(lease, f"poll {result}")
        run.count(lease, "bytes saved" if result == "304" else "bytes polled", feed.polling.size * (result != "failed"))
        if effects.entries:
            run.count(lease, "entries", len(effects.entries))
        if effects.gap:
            run.count(lease, "gaps")
            self.logger.warning("Entries of %s may have been missed: two polls in a row share none", feed.url)
        if effects.search_again:
            pages = {page for page in (feed.site_url, feed.found_on) if page and place_of(page).site in feed.sites}
            ack.jobs += [NewJob(Job(Kind.PAGE, page), REPAIR) for page in pages]

    def queue_length(self, activity: Activity) -> int:
        self._next_due = activity.next_due(self._tiers)
        return sum(state["due"] for tier, state in activity.tiers().items() if tier in self._tiers)

    def _polls(self) -> str:
        totals = self.run.totals
        polls = sum(number for name, number in totals.items() if name.startswith("poll "))
        new = plural(totals["entries"], "new entry", "new entries")
        return f"{plural(polls, 'poll')} ({totals['poll 304']:,} not modified, {totals['poll failed']:,} failed), {new}"

    def progress(self, queue: int, rate: float) -> str:
        if not (queue or rate) and self._next_due:
            return f"{self._polls()} | the next is due at {time.strftime('%H:%M', time.localtime(self._next_due))}"
        return f"{self._polls()} | {queue:,} due | {rate:.0f} requests/s"

    def summary(self, reason: str, seconds: float) -> Iterator[str]:
        yield f"{ending(reason, seconds)}: {self._polls()}."
        if self.ends and self._next_due and not any(name.startswith("poll ") for name in self.run.totals):
            yield f"The next poll is due in {span(max(self._next_due - time.time(), 0))}; --force polls every feed now."
        if self.run.totals["entries"]:
            yield f"Next: {program()} entries"
