"""The feeds' records. A change is decided from what was read, and is stored only if that still stands."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha1
from typing import Any, NamedTuple, TypeVar

import msgspec

from feedspider.model.failures import Failure
from feedspider.model.feeds import Change, Feed, Listing, with_event_noted
from feedspider.store import index
from feedspider.store.connection import Command, Store, chunks, pairs
from feedspider.store.packing import pack, unpack, unpack_listing
from feedspider.store.scripts import IN_A_SET
from feedspider.web.places import place_of

T = TypeVar("T")


class Pending(NamedTuple):
    """An entry as commit.lua takes it."""

    text: bytes
    handling: dict[str, Any]


class Reading(NamedTuple):
    """What a decision is made from."""

    slots: dict[str, str]  # the ids in each
    records: dict[str, bytes]  # by id; empty for one that is not there

    def feed(self, feed_id: str) -> Feed | None:
        return unpack(record) if (record := self.records[feed_id]) else None

    def feeds_in(self, slots: Iterable[str]) -> list[Feed]:
        ids = dict.fromkeys(each for slot in slots for each in self.slots[slot].split())
        return [feed for each in ids if (feed := self.feed(each))]


def schedule_place(feed: Feed) -> tuple[str, str] | None:
    """Its tier, and its member there."""
    if not (feed.polling and (tier := feed.tier)):
        return None
    place = place_of(feed.url)
    return tier, " ".join(dict.fromkeys((feed.id, place.site, place.lane)))  # the lane is often the site


def failing_as(feed: Feed) -> list[int]:
    """The cause under which it is counted, if it is failing."""
    return [int(feed.failure)] if feed.is_failing and feed.failure else []


def _failing_changes(new: Feed, gone: Sequence[Feed]) -> dict[int, int]:
    changes = dict.fromkeys(failing_as(new), 1)
    for cause in (cause for feed in gone for cause in failing_as(feed)):
        changes[cause] = changes.get(cause, 0) - 1
    return changes


def _indexed(feed: Feed) -> tuple[object, ...]:
    return feed.url, feed.captured, feed.aliases, feed.sites, feed.title, feed.polling is None


def _index_changes(change: Change, old: Feed | None) -> dict[str, Any]:
    feed = change.feed
    if not old:
        return {"slots": index.slots_of(feed, is_new=True)}
    if _indexed(old) == _indexed(feed) and not change.deleted:
        return {}
    was_no_live_feed = not old.polling or old.is_substitute or bool(old.captured)
    return {
        "slots": index.slots_of(feed, was_no_live_feed),
        "unindexed": old.title != feed.title and index.name_slot(old),
    }


def _schedule_changes(change: Change, old: Feed | None) -> dict[str, Any]:
    """A poll that is under way keeps its place unless the record now says otherwise."""
    feed = change.feed
    place, due = schedule_place(feed), feed.polling.due if feed.polling else 0
    stays = not change.polled and old and old.polling and (schedule_place(old), old.polling.due) == (place, due)
    leaving = [*change.deleted, old] if old and not stays else change.deleted
    return {
        "unschedule": list(filter(None, map(schedule_place, leaving))),
        "schedule": (*place, due) if place and not stays else None,
    }


class Records:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix, self._key = store, store.prefix, store.prefix + "records"

    def transact(
        self,
        decide: Callable[[Reading], T],
        *,
        slots: Sequence[str] = (),
        ids: Sequence[str] = (),
        first: Reading | None = None,
        entries_of: Callable[[T], Sequence[Pending]] = lambda _: (),
    ) -> T:
        """Read, decide and, if the answer is a Change, write it; all again if another worker has come between.

        `first` is a reading that the caller has already.
        """
        reading = first or self.read(slots, ids)
        while True:
            answer = decide(reading)
            if not isinstance(answer, Change) or self._store.call(*self._commit(answer, reading, entries_of(answer))):
                return answer
            reading = self.read(slots, ids)

    def edit(self, feed_id: str, edited: Callable[[Feed], Feed]) -> Feed | None:
        def decide(reading: Reading) -> Change | Feed | None:
            old = reading.feed(feed_id)
            new = old and edited(old)
            return Change(new) if new and new != old else old

        answer = self.transact(decide, ids=[feed_id])
        return answer.feed if isinstance(answer, Change) else answer

    def restore(self, feeds: Iterable[Feed]) -> int:
        """Put in whole records, but none whose id or address is here already. Returns how many went in."""
        restored = 0
        for chunk in chunks(feeds, 500):
            commands = [self._commit(Change(feed), Reading({index.url_slot(feed.url): ""}, {})) for feed in chunk]
            restored += sum(self._store.batch(commands))
        return restored

    def _commit(self, change: Change, reading: Reading, entries: Sequence[Pending] = ()) -> Command:
        feed, stored = change.feed, reading.records.get(change.feed.id)
        old = unpack(stored) if stored else None
        feed = with_event_noted(old, feed, int(time.time())) if old else feed
        gone = [*change.deleted, old] if old else change.deleted
        optional = {
            "slots_read": reading.slots,
            "deleted": [each.id for each in change.deleted],
            "listed": self._listed_changes(feed, gone),
            "failing": _failing_changes(feed, gone),
            **_index_changes(change, old),
            "entries": [entry.handling for entry in entries],
            **_schedule_changes(change, old),
        }
        read = {each.id: sha1(reading.records.get(each.id, b"")).hexdigest() for each in (feed, *change.deleted)}
        fields = {"id": feed.id, "read": read} | {name: value for name, value in optional.items() if value}
        return self._store.script("commit", msgspec.json.encode(fields), pack(feed), *(each.text for each in entries))

    def _listed_changes(self, new: Feed, gone: Sequence[Feed]) -> dict[int, int]:
        mask_of, changes = self._store.groups.now.mask_of, Counter[int]()
        changes[mask_of(new.groups)] += new.is_listed
        for feed in gone:
            changes[mask_of(feed.groups)] -= feed.is_listed
        return {mask: amount for mask, amount in changes.items() if amount}

    def read(self, slots: Sequence[str] = (), ids: Sequence[str] = ()) -> Reading:
        in_slots = {slot: value.decode() for slot, value in zip(slots, self._in_slots(slots), strict=True)}
        wanted = list({*ids, *" ".join(in_slots.values()).split()})
        records = self._store.call("HMGET", self._key, *wanted) if wanted else []
        return Reading(in_slots, {each: record or b"" for each, record in zip(wanted, records, strict=True)})

    def _in_slots(self, slots: Sequence[str]) -> list[bytes]:
        values = self._store.batch([("HGET", *index.address(self._prefix, slot)) for slot in slots])
        return [value or b"" for value in values]

    def get(self, feed_id: str) -> Feed | None:
        return self.read(ids=[feed_id]).feed(feed_id)

    def listing(self, feed_id: str) -> Listing | None:
        record = self._store.call("HGET", self._key, feed_id)
        return unpack_listing(record) if record else None

    def at(self, url: str) -> Feed | None:
        return self.at_each([url])[0]

    def at_each(self, urls: Sequence[str]) -> list[Feed | None]:
        slots = [index.url_slot(url) for url in urls]
        reading = self.read(slots)
        return [next(iter(reading.feeds_in([slot])), None) for slot in slots]

    def of_domains(self, domains: Iterable[str]) -> Iterator[tuple[str, Listing]]:
        """The feeds that are credited to a site of each domain."""
        for chunk in chunks(domains, 500):
            slots = [index.domain_slot(domain) for domain in chunk]
            wanted = [
                (domain, each)
                for domain, slot, value in zip(chunk, slots, self._in_slots(slots), strict=True)
                for each in (self._members(slot) if value == IN_A_SET.encode() else value.split())
            ]
            for part in chunks(wanted, 1000):
                records = self._store.call("HMGET", self._key, *(each for _, each in part))
                yield from ((domain, unpack_listing(r)) for (domain, _), r in zip(part, records, strict=True) if r)

    def _members(self, slot: str) -> set[bytes]:
        return {each for page in self._store.scan("SSCAN", f"{self._prefix}index:{slot}") for each in page}

    def all(self) -> Iterator[tuple[Listing, bytes]]:
        """Each feed and its stored record, in small steps and no order. One may come twice if others are writing."""
        for page in self._store.scan("HSCAN", self._key):
            for record in page[1::2]:
                yield unpack_listing(record), record

    def size(self) -> int:
        return self._store.call("HLEN", self._key)

    def failing(self) -> dict[str, int]:
        """How many feeds are failing for each cause, the commonest first."""
        counts = pairs(self._store.call("HGETALL", self._prefix + "failing"))
        by_cause = Counter({str(Failure(int(code))): int(count) for code, count in counts.items()})
        return dict((+by_cause).most_common())

    def listed(self, group: str | None = None) -> int:
        """How many feeds `export` lists by default, of one group or of all."""
        bit = self._store.groups.now.bits[group] if group else 0
        counts = pairs(self._store.call("HGETALL", self._prefix + "listed"))
        return sum(int(count) for mask, count in counts.items() if not bit or int(mask) & bit)
