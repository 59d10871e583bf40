"""Put a sighted feed in the catalogue exactly once, whatever other workers are doing."""

from collections.abc import Sequence

from msgspec.structs import replace

from feedspider.actions.label import with_labels
from feedspider.decide import admission, articles, topics
from feedspider.decide.admission import Admitted, MustRecheck, Neighbours
from feedspider.decide.merging import absorbing
from feedspider.decide.sightings import with_sighting
from feedspider.model.entries import Entry
from feedspider.model.feeds import Change, Feed, Sighting
from feedspider.model.jobs import Snapshot
from feedspider.store import index
from feedspider.store.connection import Store
from feedspider.store.pending import pending_entry
from feedspider.store.records import Pending, Reading, Records

_NEWEST_ENTRIES_LOOKED_UP = 5


def admit(
    store: Store, fresh: Feed, seen: Sighting, rechecked: Sequence[Snapshot], now: int, entries: Sequence[Entry] = ()
) -> Admitted | MustRecheck:
    by_url, by_entry, by_name = _slots_near(fresh)

    beside = index.neighbour_slots(fresh) if fresh.polling else []
    overtaken: list[Feed] = []  # those that the new feed shows to be topics

    def decide(reading: Reading) -> Admitted | MustRecheck:
        near = Neighbours(*map(reading.feeds_in, (by_url, by_entry, by_name)))
        answer = admission.admission_of(fresh, seen, near, rechecked, now)
        if isinstance(answer, MustRecheck):
            return answer
        feed, missed = answer.feed, []
        if answer.is_new and feed.polling:
            others = reading.feeds_in(beside)
            feed, overtaken[:] = topics.sorted_in(feed, others)
            if replaced := articles.replaced_by(feed, list(entries), others):
                feed, missed = articles.in_place_of(replaced[0], feed), replaced[1]
        return replace(answer, feed=with_labels(store, feed), missed=missed)

    def missed_by(answer: Admitted | MustRecheck) -> list[Pending]:
        assert isinstance(answer, Admitted)
        return [pending_entry(answer.feed, entry, now, check=False) for entry in answer.missed]

    slots = by_url + by_entry + by_name + beside
    answer = Records(store).transact(decide, slots=slots, ids=[fresh.id], entries_of=missed_by)
    for feed in overtaken:
        Records(store).edit(feed.id, topics.as_topic)
    return answer


def _slots_near(fresh: Feed) -> tuple[list[str], list[str], list[str]]:
    by_url = [index.url_slot(url) for url in (fresh.url, *fresh.aliases)]
    by_name = [index.name_slot(fresh)] if fresh.polling else []
    return by_url, index.entry_slots(fresh, _NEWEST_ENTRIES_LOOKED_UP), by_name


def admit_capture(store: Store, fresh: Feed, seen: Sighting) -> bool:
    """Returns whether it is new."""
    slots = _slots_near(fresh)

    def decide(reading: Reading) -> Admitted | None:
        answer = admission.admission_of_capture(fresh, seen, Neighbours(*map(reading.feeds_in, slots)))
        return answer and replace(answer, feed=with_labels(store, answer.feed))

    answer = Records(store).transact(decide, slots=[slot for each in slots for slot in each], ids=[fresh.id])
    return bool(answer and answer.is_new)


def record_unverified(store: Store, seen: Sighting, now: int) -> None:
    admit(store, admission.unverified_feed(seen, now), seen, (), now)


def note_sighting(store: Store, feed_id: str, seen: Sighting) -> Feed | None:
    """A known feed's address has been met again, perhaps by way of others."""
    return Records(store).edit(feed_id, lambda feed: with_labels(store, with_sighting(feed, seen)))


def merge(store: Store, gone_id: str, kept_id: str) -> None:
    """Two records have turned out to be one feed."""

    def decide(reading: Reading) -> Change | None:
        gone, kept = reading.feed(gone_id), reading.feed(kept_id)
        return Change(with_labels(store, absorbing(kept, gone)), (gone,)) if gone and kept else None

    Records(store).transact(decide, ids=[gone_id, kept_id])
