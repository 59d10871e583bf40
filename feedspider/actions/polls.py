"""Record a poll, with its new entries, exactly once."""

import random
import time
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from feedspider.actions.admit import merge
from feedspider.decide import polls
from feedspider.decide.polls import Download, Polled, Timing
from feedspider.decide.schedule import FIRST_WAIT
from feedspider.model.answers import Failed
from feedspider.model.feeds import TIERS, Change, State, polling_of
from feedspider.model.jobs import Poll
from feedspider.store.connection import Store
from feedspider.store.pending import pending_entry
from feedspider.store.records import Pending, Reading, Records
from feedspider.store.timetable import Timetable


def record_poll(store: Store, job: Poll, record: bytes, got: Download | Failed, every: int) -> Polled | None:
    """`record` is the feed as it was leased. None if it has been removed since."""
    records, now = Records(store), int(time.time())
    there: list[str] = []  # the ids of other feeds at an address that this one moves to

    def decide(reading: Reading) -> Polled | None:
        feed = reading.feed(job.feed)
        if not feed or feed.state is State.REMOVED:
            return None
        polled = polls.after_poll(job, feed, got, Timing(now, store.config.bounds(feed.tier), random.random(), every))
        if polled.feed.url != feed.url and (other := records.at(polled.feed.url)) and other.id != feed.id:
            there.append(other.id)
        return polled

    entries_of = partial(_entries_of, now=now, check_links=store.config.check_links)
    polled = records.transact(decide, ids=[job.feed], first=Reading({}, {job.feed: record}), entries_of=entries_of)
    if there:
        merge_at_new_address(store, job.feed, there[-1])
    return polled


def merge_at_new_address(store: Store, mover_id: str, other_id: str) -> None:
    if other := Records(store).get(other_id):
        merge(store, *((mover_id, other.id) if other.works else (other.id, mover_id)))


def _entries_of(polled: Polled | None, now: int, check_links: bool) -> list[Pending]:
    assert polled
    new = [pending_entry(polled.feed, entry, now, check_links) for entry in polled.entries]
    return new + [pending_entry(polled.feed, entry, now, False, correction=True) for entry in polled.corrections]


def put_off(store: Store, feed_id: str, wait: float) -> None:
    """Put a feed that may not be fetched now back in the schedule."""

    def decide(reading: Reading) -> Change | None:
        feed = reading.feed(feed_id)
        return polls.put_off(feed, int(time.time() + wait)) if feed else None

    Records(store).transact(decide, ids=[feed_id])


def mend_schedule(store: Store) -> None:
    """Bring back the feeds that a poll under a wrong clock has put far off."""
    now, records = int(time.time()), Records(store)
    for tier in TIERS:
        while True:
            far_off = records.read(ids=Timetable(store).due_between(tier, now + store.config.bounds(tier)[1]))
            wrong = [
                each for each in far_off.records if (feed := far_off.feed(each)) and polls.is_from_the_future(feed, now)
            ]
            for feed_id in wrong:
                records.edit(feed_id, partial(polls.after_wrong_clock, now=now))
            if not wrong:
                break


def hasten_new_feeds(store: Store, tiers: Sequence[str], every: int) -> None:
    """A fixed schedule holds for the feeds that are found meanwhile too."""
    latest, records = int(time.time()) + every, Records(store)
    for tier in tiers:
        later = records.read(ids=Timetable(store).due_between(tier, latest + 1, latest + FIRST_WAIT))
        for feed in filter(None, map(later.feed, later.records)):
            if not polling_of(feed).history:
                records.edit(feed.id, lambda old: replace(old, polling=replace(polling_of(old), due=latest)))
