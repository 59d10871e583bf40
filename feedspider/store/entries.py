"""The stream of entries."""

import msgspec

from feedspider.store.connection import Store, pairs
from feedspider.store.scripts import FIRST_ENTRY_NUMBER

CHECK_SECONDS = 55
_ARCHIVE_ABSENT_SECONDS = 86400

StreamId = tuple[int, int]


def stream_id(text: str) -> StreamId:
    milliseconds, _, sequence = text.partition("-")
    return int(milliseconds), int(sequence)


def id_text(cursor: StreamId) -> str:
    return f"{cursor[0]}-{cursor[1]}"


def is_numbered(cursor: StreamId) -> bool:
    """Entries from a store of format 1 are not."""
    return cursor[1] >= FIRST_ENTRY_NUMBER


def are_adjacent(earlier: StreamId, later: StreamId) -> bool:
    """As far as their numbers tell."""
    return not is_numbered(later) or later[1] == max(earlier[1] + 1, FIRST_ENTRY_NUMBER)


class Entries:
    def __init__(self, store: Store) -> None:
        self._store, self._stream, self._archives = store, store.prefix + "entries", store.prefix + "archives"

    def publish(self, story: str, link_status: int | None) -> None:
        self._store.run("publish", story, msgspec.json.encode(link_status))

    def publish_overdue(self) -> int:
        """Returns how many are still pending."""
        if not self._store.call("EXISTS", self._store.prefix + "unchecked"):
            return 0
        return self._store.run("publish", "", CHECK_SECONDS * 1000)

    def after(self, cursor: StreamId, block: float = 0) -> list[tuple[StreamId, bytes]]:
        blocking = ("BLOCK", int(block * 1000)) if block else ()
        reply = self._store.call("XREAD", "COUNT", 100, *blocking, "STREAMS", self._stream, id_text(cursor))
        return [(stream_id(key.decode()), fields[1]) for key, fields in reply[0][1]] if reply else []

    def last_id(self) -> StreamId:
        """Of the newest entry that there has been, whether or not it is still kept."""
        return stream_id((self._store.call("HGET", self._store.prefix + "meta", "last_entry") or b"0-0").decode())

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
