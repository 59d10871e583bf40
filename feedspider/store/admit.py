"""Put a sighted feed in the catalogue exactly once, whatever other workers are doing."""

from dataclasses import dataclass

from feedspider.decide import admission
from feedspider.decide.admission import Sighting, likeness_of
from feedspider.decide.identity import are_twins
from feedspider.model.feeds import Feed
from feedspider.store import index
from feedspider.store.catalogue import Catalogue
from feedspider.store.connection import Store
from feedspider.store.packing import pack, unpack
from feedspider.store.seeds import label

MAX_RECHECKS = 3
_UNDATED_STALE_SECONDS = 3600


@dataclass(frozen=True)
class Admission:
    feed: Feed
    is_new: bool = False
    must_recheck: bool = False  # nothing was stored: `feed` may be a twin, but what we have of it is too old to say


def admit(store: Store, fresh: Feed, seen: Sighting, rechecked: dict[str, tuple[bytes, int]], now: int) -> Admission:
    """`fresh` is a verified feed, or the record of one that could not be verified."""
    catalogue = Catalogue(store)
    by_url = [index.url_slot(url) for url in (fresh.url, *fresh.aliases)]
    by_name = [index.name_slot(fresh)] if fresh.polling else []
    by_content = index.entry_slots(fresh, 5) + by_name
    while True:
        reading = catalogue.read(by_url + by_content, [fresh.id])
        same_address = reading.feeds_in(by_url)
        verified = [feed for feed in same_address if feed.polling or feed.state == "removed"]
        kept = next(iter(verified), None) or _twin_among(reading.feeds_in(by_content), fresh, rechecked)
        if not kept and len(rechecked) < MAX_RECHECKS:
            for feed in reading.feeds_in(by_name):
                if feed.id not in rechecked and _is_outdated(feed, fresh, now):
                    return Admission(feed, must_recheck=True)
        is_new = kept is None
        if kept and kept.polling and fresh.polling:
            admission.merge_twin(kept, unpack(pack(fresh)), seen, now)
        elif kept and (kept.polling or not fresh.by_hand):
            admission.add_sighting(kept, seen)
        else:
            kept, is_new = unpack(pack(fresh)), True
        # Records of addresses that did not work before give way to the feed that they turn out to serve.
        replaced = [feed for feed in same_address if feed is not kept and not feed.polling]
        for feed in replaced:
            admission.absorb(kept, feed)
        label(store, kept)
        if catalogue.commit(kept, reading, [feed for feed in replaced if feed.id != kept.id]):
            return Admission(kept, is_new)


def _twin_among(feeds: list[Feed], fresh: Feed, rechecked: dict[str, tuple[bytes, int]]) -> Feed | None:
    for feed in feeds:
        likeness = likeness_of(feed)
        sketch, last_entry = rechecked.get(feed.id, (b"", 0))
        if sketch:
            likeness = likeness._replace(sketch=sketch, last_entry=last_entry)
        if are_twins(likeness, likeness_of(fresh)):
            return feed
    return None


def _is_outdated(known: Feed, fresh: Feed, now: int) -> bool:
    if not (known.polling and fresh.polling and fresh.polling.sketch) or known.polling.failures:
        return False
    fetched = known.polling.fetched
    return fresh.last_entry >= fetched if fresh.last_entry else now - fetched > _UNDATED_STALE_SECONDS


def note_sighting(store: Store, feed_id: str, seen: Sighting) -> Feed | None:
    """A known feed's address has been met again, perhaps by way of others."""

    def edit(feed: Feed) -> None:
        admission.add_sighting(feed, seen)
        label(store, feed)

    return Catalogue(store).change(feed_id, edit)


def merge_moved(store: Store, moved_id: str, into_id: str) -> None:
    """A feed has moved to the address of another that is in the catalogue, so they are one."""
    catalogue = Catalogue(store)
    while all((reading := catalogue.read(ids=[moved_id, into_id])).records.values()):
        moved, kept = unpack(reading.records[moved_id]), unpack(reading.records[into_id])
        admission.absorb(kept, moved)
        label(store, kept)
        if catalogue.commit(kept, reading, [moved]):
            return
