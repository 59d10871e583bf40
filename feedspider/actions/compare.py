"""Act on a new reading of a feed's twin, or of the address that it says it has moved to."""

import logging
import time
from collections.abc import Sequence

from msgspec.structs import replace

from feedspider.actions.admit import note_sighting
from feedspider.actions.label import with_labels
from feedspider.actions.polls import merge_at_new_address
from feedspider.decide import admission, moves, twins
from feedspider.decide.ownership import twin_at
from feedspider.model.entries import Entry, ParsedFeed
from feedspider.model.feeds import Change, Feed, Sighting, Twin, feed_id
from feedspider.model.finds import Way
from feedspider.model.jobs import Compare
from feedspider.model.replies import Reply
from feedspider.store import index
from feedspider.store.connection import Store
from feedspider.store.pending import pending_entry
from feedspider.store.records import Reading, Records
from feedspider.web.places import url_key

logger = logging.getLogger(__name__)


def record_comparison(store: Store, job: Compare, reply: Reply, parsed: ParsedFeed | None) -> Feed | None:
    """`parsed` is None if the address did not work. Returns the twin as a feed of its own, if it has been split off."""
    feed, now = Records(store).get(job.feed), int(time.time())
    twin = twin_at(feed, job.first_url) if feed else None
    if feed and parsed and job.is_announced:
        _move(store, job, feed, parsed, now)
    if not feed or not twin or job.is_announced:
        return None
    verdict = twins.compared(job, feed, twin, parsed, now)
    if isinstance(verdict, twins.Agrees):
        Records(store).edit(feed.id, lambda old: twins.with_reading(old, twin.url, verdict.twin))
        if job.by_hand:
            note_sighting(store, feed.id, _sighting(job, twin))
        return None
    assert parsed
    return split(store, feed, twin, admission.split_off(twin, _sighting(job, twin), reply, parsed, now), verdict.missed)


def _sighting(job: Compare, twin: Twin) -> Sighting:
    if job.by_hand:
        return Sighting(twin.url, Way.HAND, twin.found_on, twin.aliases, job.tier)
    return Sighting(twin.url, twin.found_by, twin.found_on, twin.aliases)


def _move(store: Store, job: Compare, feed: Feed, parsed: ParsedFeed, now: int) -> None:
    url = job.lasting_url
    if url_key(url) != url_key(feed.url) and moves.is_same_publication(feed, job.url, parsed):
        other = Records(store).at(url)
        Records(store).edit(feed.id, lambda old: moves.at_announced_address(old, url, now))
        logger.warning("%s has moved to %s", feed.url, url)
        if other and other.id != feed.id:
            merge_at_new_address(store, feed.id, other.id)


def split(store: Store, feed: Feed, twin: Twin, fresh: Feed, missed: Sequence[Entry] = ()) -> Feed:
    """The new record comes first, so that a crash between the two steps loses nothing."""
    records, slot = Records(store), index.url_slot(twin.url)
    while records.get(fresh.id):  # the feed may have got its id while it was listed at this address
        fresh = replace(fresh, id=feed_id(fresh.id))
    fresh = with_labels(store, fresh)
    pending = [pending_entry(fresh, entry, fresh.first_seen, check=False) for entry in missed]

    def decide(reading: Reading) -> Change | None:
        return Change(fresh) if reading.slots[slot] == feed.id else None

    records.transact(decide, slots=[slot], entries_of=lambda _: pending)
    records.edit(feed.id, lambda old: with_labels(store, twins.without(old, twin)))
    logger.info("%s is no longer an alias of %s", twin.url, feed.url)
    return fresh
