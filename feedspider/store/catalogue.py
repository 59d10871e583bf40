"""The feeds. A change is decided in Python from what was read, and is stored only if that still stands."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha1
from typing import Any

import msgspec

from feedspider.model.feeds import Feed, Listing
from feedspider.store import index
from feedspider.store.connection import Command, Store, chunks, pairs
from feedspider.store.packing import pack, unpack, unpack_listing
from feedspider.web.places import place_of


@dataclass
class Reading:
    """What a decision was made from."""

    slots: dict[str, str] = field(default_factory=dict)
    records: dict[str, bytes] = field(default_factory=dict)

    def feeds_in(self, slots: Iterable[str]) -> list[Feed]:
        ids = dict.fromkeys(each for slot in slots for each in self.slots[slot].split())
        return [unpack(self.records[each]) for each in ids if self.records[each]]


def schedule_place(feed: Feed) -> tuple[str, str] | None:
    if not (feed.polling and (tier := feed.tier)):
        return None
    place = place_of(feed.url)
    return tier, " ".join(dict.fromkeys((feed.id, place.site, place.lane)))  # the lane is often the site


def _tally_name(feed: Feed) -> str:
    return f"{feed.groups} {int(feed.works and feed.kind != 'comments')}"


def _indexed(feed: Feed) -> tuple[object, ...]:
    return feed.url, feed.aliases, feed.sites, feed.title, feed.polling is None


class Catalogue:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix, self._feeds = store, store.prefix, store.prefix + "feeds"

    def read(self, slots: Iterable[str] = (), ids: Iterable[str] = ()) -> Reading:
        slots = list(slots)
        values = self._store.batch([("HGET", *index.address(self._prefix, slot)) for slot in slots]) if slots else []
        reading = Reading({slot: (value or b"").decode() for slot, value in zip(slots, values, strict=True)})
        if wanted := list({*ids, *" ".join(reading.slots.values()).split()}):
            records = self._store.call("HMGET", self._feeds, *wanted)
            reading.records = {each: record or b"" for each, record in zip(wanted, records, strict=True)}
        return reading

    def get(self, feed_id: str) -> Feed | None:
        record = self._store.call("HGET", self._feeds, feed_id)
        return unpack(record) if record else None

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
            values = self._store.batch([("HGET", *index.address(self._prefix, slot)) for slot in slots])
            wanted = [
                (domain, each)
                for domain, slot, value in zip(chunk, slots, values, strict=True)
                for each in (self._members(slot) if value == b"*" else (value or b"").split())
            ]
            for part in chunks(wanted, 1000):
                records = self._store.call("HMGET", self._feeds, *(each for _, each in part))
                yield from ((domain, unpack_listing(r)) for (domain, _), r in zip(part, records, strict=True) if r)

    def _members(self, slot: str) -> set[bytes]:
        return {each for page in self._store.scan("SSCAN", f"{self._prefix}index:{slot}") for each in page}

    def all(self) -> Iterator[tuple[Listing, bytes]]:
        """Each feed and its stored record, in small steps and no order. One may come twice if others are writing."""
        for page in self._store.scan("HSCAN", self._feeds):
            for record in page[1::2]:
                yield unpack_listing(record), record

    def commit_command(
        self,
        feed: Feed,
        reading: Reading,
        deleted: Sequence[Feed] = (),
        entries: Sequence[dict[str, Any]] | None = None,
    ) -> Command:
        """`entries` is given by a poll, if only as an empty list, and puts the feed back in the schedule."""
        stored = reading.records.get(feed.id, b"")
        old = unpack(stored) if stored else None
        gone = [old, *deleted] if old else list(deleted)
        tally = Counter([_tally_name(feed)])
        tally.subtract(map(_tally_name, gone))
        place = schedule_place(feed)
        # A poll that is under way keeps its place unless the record now says otherwise.
        due = feed.polling.due if feed.polling else 0
        was = old and old.polling and (schedule_place(old), old.polling.due)
        moved = entries is not None or was != (place, due)
        change = {
            "slots_read": reading.slots,
            "deleted": [each.id for each in deleted],
            "tally": {name: count for name, count in tally.items() if count},
            "unschedule": list(filter(None, map(schedule_place, gone if moved else deleted))),
            "schedule": moved and place and (*place, due),
            "slots": index.slots_of(feed) if deleted or not old or _indexed(old) != _indexed(feed) else None,
            "entries": entries,
        }
        read = {each: sha1(reading.records.get(each, b"")).hexdigest() for each in (feed.id, *(f.id for f in deleted))}
        fields = {"id": feed.id, "read": read} | {name: value for name, value in change.items() if value}
        return self._store.script("commit", msgspec.json.encode(fields), pack(feed))

    def commit(
        self,
        feed: Feed,
        reading: Reading,
        deleted: Sequence[Feed] = (),
        entries: Sequence[dict[str, Any]] | None = None,
    ) -> bool:
        """False if someone else has changed what was read: read again and decide again."""
        return bool(self._store.call(*self.commit_command(feed, reading, deleted, entries)))

    def change(self, feed_id: str, edit: Callable[[Feed], object]) -> Feed | None:
        """Apply `edit` to a feed's record, as often as it takes."""
        while stored := (reading := self.read(ids=[feed_id])).records[feed_id]:
            edit(feed := unpack(stored))
            if pack(feed) == stored or self.commit(feed, reading):
                return feed
        return None

    def restore(self, feeds: Iterable[Feed]) -> int:
        """Put in whole records, but none whose id or address is here already. Returns how many went in."""
        restored = 0
        for chunk in chunks(feeds, 500):
            commands = [self.commit_command(feed, Reading({index.url_slot(feed.url): ""})) for feed in chunk]
            restored += sum(self._store.batch(commands))
        return restored

    def size(self) -> int:
        return self._store.call("HLEN", self._feeds)

    def listed_by_groups(self) -> dict[int, int]:
        """For each mask of groups, how many feeds `export` lists by default."""
        tally = pairs(self._store.call("HGETALL", self._prefix + "tally"))
        return {int(name.split()[0]): int(count) for name, count in tally.items() if name.endswith(" 1")}
