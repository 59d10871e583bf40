"""The entries that a user selects, from this machine's archive and then from the stream."""

import time
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from feedspider.errors import StoreDown
from feedspider.model.entries import Entry
from feedspider.model.feeds import Listing
from feedspider.model.rows import Row, entry_row
from feedspider.queries.selection import Choices, Moment, groups_named, moment
from feedspider.store.archive import Archive
from feedspider.store.connection import Store
from feedspider.store.entries import Entries
from feedspider.store.records import Records
from feedspider.terminal import say

_FEEDS_CACHED = 20_000


class EntryQuery:
    def __init__(self, store: Store, *, since: Moment, group: Choices, updates: bool) -> None:
        self._stream, self._archive, self._updates = Entries(store), Archive(store), updates
        self._groups = groups_named(group, store.groups.now)
        self._cursor = (max(int(moment(since) * 1000) - 1, 0), 2**63) if since else (0, 0)
        self._feed = lru_cache(_FEEDS_CACHED)(Records(store).listing)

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
        while not self._stream.after(self._cursor, block=5):
            self._stream.publish_overdue()
        self._feed.cache_clear()  # a feed's groups can change

    def _so_far(self) -> Iterator[Row]:
        self._stream.publish_overdue()  # in case no poller is left to do so
        for cursor, text in self._archive.read(self._cursor):
            row = self._whole(msgspec.json.decode(text))
            is_wanted = (self._updates or not row["correction"]) and self._is_selected(row["feed"])
            self._cursor = cursor
            if is_wanted:
                yield row

    def _is_selected(self, feed_id: str) -> bool:
        if not self._groups:
            return True
        feed = self._feed(feed_id)
        return bool(feed and self._groups.intersection(feed.groups))

    def _whole(self, row: Row) -> Row:
        """An entry from a store of format 1 has fewer fields."""
        if "content" in row:
            return row
        return entry_row(Entry("", "", ""), self._feed(row["feed"]) or Listing("", ""), 0) | row
