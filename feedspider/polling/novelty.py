"""Which of a feed's entries are news."""

from typing import NamedTuple

from feedspider.feeds.identity import content_key, entry_keys, sketch_of, unpack
from feedspider.feeds.parse import Entry
from feedspider.feeds.record import Polling

DEPARTED_KEPT = 100


class News(NamedTuple):
    entries: list[Entry]  # the oldest first
    overlaps: bool  # this poll shares an entry with an earlier one


def take_news(state: Polling, entries: list[Entry], last_entry: int, switched: bool) -> News:
    """Find the new entries and remember all. `switched`: these come from another address than the last ones."""
    if not entries:  # often a fault at the publisher's, so forget nothing
        return News([], False)
    keys = entry_keys(entries)
    before = unpack(state.current + state.departed)
    seen, contents = set(before), set(unpack(state.sketch))
    # An entry whose id has changed is known by its link and title, unless its date says that it is a new one.
    known = [
        key in seen or (entry.published <= last_entry and content_key(entry) in contents)
        for key, entry in zip(keys, entries, strict=True)
    ]
    same_ids = not switched and not seen.isdisjoint(keys)
    last_known = max((at for at, is_known in enumerate(known) if is_known), default=len(entries))
    oldest = min((entry.published for entry, is_known in zip(entries, known, strict=True) if is_known), default=0)
    fresh = {}
    for at, (key, entry) in enumerate(zip(keys, entries, strict=True)):
        if same_ids:  # the feed has grown at its old end
            is_old = at > last_known and 0 < entry.published < oldest
        else:
            is_old = 0 < entry.published < last_entry or (at > last_known and not entry.published)
        if not known[at] and not is_old:
            fresh[key] = entry
    current = dict.fromkeys(keys)
    state.departed = b"".join([key for key in before if key not in current][:DEPARTED_KEPT])
    state.current, state.sketch = b"".join(current), sketch_of(entries)
    return News(list(reversed(fresh.values())), any(known))
