"""New entries: pending while their links are checked, then in a stream."""

from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from feedspider.decide.identity import content_key
from feedspider.model.entries import Entry
from feedspider.model.feeds import Feed
from feedspider.model.rows import entry_row
from feedspider.store.connection import Store, pairs
from feedspider.store.frontier import job_entry
from feedspider.web.places import place_of_site
from feedspider.work import HEAD, Job, Kind, NewJob

CHECK_SECONDS = 55
_ARCHIVE_ABSENT_SECONDS = 86400

StreamId = tuple[int, int]


def stream_id(text: str) -> StreamId:
    milliseconds, _, sequence = text.partition("-")
    return int(milliseconds), int(sequence)


def id_text(cursor: StreamId) -> str:
    return f"{cursor[0]}-{cursor[1]}"


def pending_entry(feed: Feed, entry: Entry, now: int, check: bool, correction: bool = False) -> dict[str, Any]:
    """An entry as commit.lua takes it. Its text lacks only the value of link_status and the closing brace."""
    text = msgspec.json.encode(entry_row(entry, feed, now, correction))
    pending: dict[str, Any] = {"key": xxh3_64_hexdigest(text), "text": text[:-1].decode() + ',"link_status":'}
    if entry.url and feed.sites and not correction:
        story = f"{place_of_site(feed.sites[0]).domain} {entry.url} {entry.published}".encode() + content_key(entry)
        pending["story"] = xxh3_64_hexdigest(story)
    if entry.url and check:
        job = job_entry(NewJob(Job(Kind.HEAD, entry.url.partition("#")[0], entry=pending["key"], method="HEAD"), HEAD))
        pending |= {"check": job["member"], "lane": job["lane"]}
    return pending


class Entries:
    def __init__(self, store: Store) -> None:
        self._store, self._stream, self._archives = store, store.prefix + "entries", store.prefix + "archives"

    def publish(self, key: str, link_status: int | None) -> None:
        self._store.run("publish", key, msgspec.json.encode(link_status))

    def publish_overdue(self) -> int:
        """Returns how many are still pending."""
        if not self._store.call("HLEN", self._store.prefix + "pending"):
            return 0
        return self._store.run("publish", "", CHECK_SECONDS * 1000)

    def after(self, cursor: StreamId, block: float = 0) -> list[tuple[StreamId, bytes]]:
        blocking = ("BLOCK", int(block * 1000)) if block else ()
        reply = self._store.call("XREAD", "COUNT", 100, *blocking, "STREAMS", self._stream, id_text(cursor))
        return [(stream_id(key.decode()), fields[1]) for key, fields in reply[0][1]] if reply else []

    def first_id(self) -> StreamId | None:
        first = self._store.call("XRANGE", self._stream, "-", "+", "COUNT", 1)
        return stream_id(first[0][0].decode()) if first else None

    def trim(self, archive: str, archived: StreamId) -> None:
        """Note how far an archive has come, and drop what is over the limit and in every archive that is in use."""
        now = self._store.now()
        self._store.call("HSET", self._archives, archive, f"{id_text(archived)} {now}")
        marks = [value.split() for value in pairs(self._store.call("HGETALL", self._archives)).values()]
        safe = min(stream_id(cursor) for cursor, seen in marks if now - float(seen) < _ARCHIVE_ABSENT_SECONDS)
        config = self._store.config
        while self._store.run("trim", id_text(safe), config.stream_length, config.stream_bytes):
            pass
