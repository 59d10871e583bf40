"""The entries that a user selects, from this machine's archive and then from the stream."""

import re
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache

import msgspec

from feedspider.errors import FeedspiderError, StoreDown, WrongCall
from feedspider.model.feeds import Listing
from feedspider.model.rows import Row, entry_row
from feedspider.queries.selection import Choices, Moment, groups_named, moment
from feedspider.store.archive import Archive
from feedspider.store.connection import Store
from feedspider.store.entries import Entries, StreamId, are_adjacent, id_text, is_numbered, stream_id
from feedspider.store.records import Records
from feedspider.terminal import say

_FEEDS_CACHED = 20_000


class EntryQuery:
    def __init__(
        self, store: Store, *, after: str | None, since: Moment, group: Choices, updates: bool, every_feed: bool
    ) -> None:
        self._stream, self._archive = Entries(store), Archive(store)
        self._groups, self._updates, self._every_feed = groups_named(group, store.groups.now), updates, every_feed
        self._since = int(moment(since) * 1000) if since else 0
        self._feed = lru_cache(_FEEDS_CACHED)(Records(store).listing)
        self._is_exact = bool(after)  # no entry may be missing
        self._cursor = self._checked(after) if after else (max(self._since - 1, 0), 2**63 if since else 0)

    def _checked(self, text: str) -> StreamId:
        if not re.fullmatch(r"\d{1,15}-\d{1,15}", text := str(text).strip()):
            raise WrongCall(f"--after takes the cursor of an entry, such as 1798895274921-1042, not {text!r}")
        cursor = stream_id(text)
        if cursor > self._stream.last_id():
            raise FeedspiderError(
                f"the cursor {text} is later than this store's newest entry; is it from another store?"
            )
        if not is_numbered(cursor) and cursor < (self._archive.oldest() or self._stream.last_id()):
            raise _too_old(cursor)
        return cursor

    def rows(self, follow: bool) -> Iterator[Row]:
        has_complained = False
        while True:
            try:
                yield from self._so_far()
                if not follow:
                    return
                has_complained = False
                self._wait_for_more()
            except StoreDown as error:
                if not follow:
                    raise
                if not has_complained:
                    say(f"{error}; waiting for it")
                has_complained = True
                time.sleep(1)

    def _wait_for_more(self) -> None:
        if self._stream.after(self._cursor, block=5):
            self._feed.cache_clear()  # a feed's groups can change

    def _so_far(self) -> Iterator[Row]:
        self._stream.publish_overdue()  # in case no poller is left to do so
        newest = self._stream.last_id()
        for cursor, text in self._archive.read(self._cursor):
            if self._is_exact and not are_adjacent(self._cursor, cursor):
                raise _too_old(self._cursor)
            row = self._whole(msgspec.json.decode(text))
            is_wanted = cursor[0] >= self._since and self._is_wanted(row)
            self._cursor = cursor
            if is_wanted:
                row["cursor"] = id_text(cursor)
                yield row
        if self._is_exact and self._cursor < newest:
            raise _too_old(self._cursor)

    def _is_wanted(self, row: Row) -> bool:
        if (row["correction"] and not self._updates) or not self._is_selected(row["feed"], row["groups"]):
            return False
        return self._every_feed or not any(map(self._is_selected, row["earlier_in"]))

    def _is_selected(self, feed_id: str, groups_then: Sequence[str] = ()) -> bool:
        """`groups_then` stand in if the feed has been merged into another since."""
        if not self._groups:
            return True
        feed = self._feed(feed_id)
        return not self._groups.isdisjoint(feed.groups if feed else groups_then)

    def _whole(self, row: Row) -> Row:
        """An entry from a store of format 1 has fewer fields."""
        if "content" in row:
            return row
        from feedspider.model.entries import Entry  # slow to import

        return entry_row(Entry("", "", ""), self._feed(row["feed"]) or Listing("", ""), 0) | {"earlier_in": []} | row


def _too_old(cursor: StreamId) -> FeedspiderError:
    return FeedspiderError(
        f"the cursor {id_text(cursor)} is older than what is kept: the entries that follow it are neither in the "
        "stream nor in this machine's archive. To go on without them, use --since"
    )
