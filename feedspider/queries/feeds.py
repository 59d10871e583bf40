"""The feeds that a user selects."""

import time
from collections import Counter
from collections.abc import Iterator

from feedspider.model.feeds import Listing
from feedspider.model.rows import Row, feed_row
from feedspider.queries.selection import FeedFilter
from feedspider.store.connection import Store
from feedspider.store.packing import copy_of
from feedspider.store.records import Records


def selected(
    store: Store, wanted: FeedFilter, site_lists: list[str], column: str, left_out: Counter[str]
) -> Iterator[tuple[Listing, bytes]]:
    """Each with its stored record, in no order. Those that match but are not listed by default go to `left_out`."""
    ids = _ids_on(store, site_lists, column) if site_lists else None
    now = time.time()
    for feed, record in Records(store).all():
        if (ids is not None and feed.id not in ids) or not wanted.matches(feed, now):
            continue
        if reason := wanted.left_out(feed):
            left_out[reason] += 1
        else:
            yield feed, record


def _ids_on(store: Store, site_lists: list[str], column: str) -> set[str]:
    from feedspider.queries.sites import listed_sites  # slow to import, and seldom needed

    return {feed.id for site in listed_sites(store, site_lists, column) for feed in site.reached}


def feed_rows(
    store: Store, wanted: FeedFilter, site_lists: list[str], column: str, left_out: Counter[str], records: bool
) -> Iterator[Row]:
    now = time.time()
    for feed, record in selected(store, wanted, site_lists, column, left_out):
        yield feed_row(feed, now) | copy_of(record) if records else feed_row(feed, now)
