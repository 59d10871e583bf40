"""Take feeds out of the catalogue for good."""

import time

from msgspec.structs import replace

from feedspider.actions.admit import record_unverified
from feedspider.actions.compare import split
from feedspider.decide.admission import unverified_feed
from feedspider.decide.ownership import twin_at
from feedspider.model.feeds import Feed, Listing, Sighting, State
from feedspider.store.connection import Store
from feedspider.store.records import Records


def remove(store: Store, feed: Listing) -> bool:
    """False if it had been removed before."""
    Records(store).edit(feed.id, lambda old: replace(old, state=State.REMOVED))
    return feed.state is not State.REMOVED


def remove_copy(store: Store, feed: Feed, url: str) -> bool:
    """If `url` is a stranger's copy of the feed, only that goes."""
    twin = twin_at(feed, url)
    if not twin or not twin.is_copy:
        return False
    split(
        store,
        feed,
        twin,
        unverified_feed(Sighting(twin.url, aliases=twin.aliases, state=State.REMOVED), int(time.time())),
    )
    return True


def keep_out(store: Store, url: str) -> None:
    record_unverified(store, Sighting(url, state=State.REMOVED), int(time.time()))
