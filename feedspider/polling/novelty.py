"""Which of a feed's entries are news."""

from typing import NamedTuple

from feedspider.feeds.identity import content_key, entry_keys, sketch_of, unpack
from feedspider.feeds.parse import Entry
from feedspider.feeds.record import Feed

DEPARTED_KEPT = 100


class News(NamedTuple):
    entries: list[Entry]  # the oldest first
    overlaps: bool  # this poll shares an entry with an earlier one


def take_news(feed: Feed, entries: list[Entry], last_entry: int, switched: bool) -> News:
    """Find the new entries and remember all. `switched`: these come from another address than the last ones."""
    state = feed.polling
    assert state
    if not entries:  # often a fault at the publisher's, so forget nothing
        return News([], False)
    keys = entry_keys(entries)
    before = unpack(state.current + state.departed)
    seen, current = set(before), set(keys)
    # An entry whose id has changed is known by its link and title, unless its date says that it is a new one.
    renamed = {content for content, key in zip(unpack(state.sketch), before, strict=False) if key not in current}
    known = [
        key in seen or (entry.published <= last_entry and content_key(entry) in renamed)
        for key, entry in zip(keys, entries, strict=True)
    ]
    unknown = {key: at for at, key in enumerate(keys) if not known[at]}
    last_known = max((at for at, is_known in enumerate(known) if is_known), default=len(entries))
    if not switched and not seen.isdisjoint(keys):
        # A feed that grows at its old end shows entries from before our time, or many at once.
        oldest = min(entry.published for entry, is_known in zip(entries, known, strict=True) if is_known)
        old = {at for at in unknown.values() if at > last_known and 0 < entries[at].published < oldest}
        old = old if len(old) > 2 else {at for at in old if entries[at].published < feed.first_seen}
    elif switched or len(entries) > 2:  # the ids tell nothing, so the dates and the order must
        old = {at for at in unknown.values() if 0 < entries[at].published < last_entry}
        old |= {at for at in unknown.values() if at > last_known and not entries[at].published}
    else:
        old = set()
    state.departed = b"".join([key for key in dict.fromkeys(before) if key not in current][:DEPARTED_KEPT])
    state.current, state.sketch = b"".join(keys), sketch_of(entries, feed.site_url)
    return News([entries[at] for at in reversed(unknown.values()) if at not in old], any(known))
