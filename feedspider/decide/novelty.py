"""Which of a feed's entries are new, and which have been corrected."""

from typing import NamedTuple

from msgspec.structs import replace

from feedspider.decide.identity import unpack
from feedspider.decide.marks import Mark, mark_of, pack_marks, short_key, unpack_marks
from feedspider.decide.matching import match
from feedspider.decide.unmarked import unmarked_keys
from feedspider.model.entries import Entry
from feedspider.model.feeds import Seen

LEAST_MARKS_KEPT = 20
SHORT_KEYS_KEPT = 80
_A_TEMPLATE_CHANGES = 3  # entries at once, at the least


class News(NamedTuple):
    seen: Seen
    entries: list[Entry]  # the oldest first
    corrections: list[Entry]
    overlaps: bool  # this poll shares an entry with an earlier one


def baseline(entries: list[Entry]) -> Seen:
    marks = list(dict.fromkeys(map(mark_of, entries)))
    return Seen(pack_marks(marks), held=len(marks), most_held=len(marks))


def news_in(entries: list[Entry], seen: Seen, first_seen: int, last_entry: int) -> News:
    """`first_seen` is when we first knew the feed, and `last_entry` the date of its newest entry until now."""
    if not entries:  # often a fault at the publisher's, so forget nothing
        return News(seen, [], [], overlaps=False)
    distinct = {mark_of(entry): entry for entry in entries}
    fresh, entries, remembered = list(distinct), list(distinct.values()), unpack_marks(seen.marks)
    matches = match(fresh, remembered, [not entry.issued for entry in entries])
    departed = set(unpack(seen.departed))
    back_again = {
        at for at, entry in enumerate(entries) if entry.published <= last_entry and short_key(fresh[at]) in departed
    }
    carried_over, unmarked = _among_unmarked(entries, seen.unmarked)
    known = matches.keys() | back_again | carried_over
    old = known | _back_catalogue(entries, known, first_seen)
    corrected = _corrected({at: (fresh[at], remembered[was]) for at, was in matches.items()})
    oldest_first = range(len(entries) - 1, -1, -1)
    return News(
        remembering(replace(seen, unmarked=unmarked), fresh, remembered, set(matches.values())),
        [entries[at] for at in oldest_first if at not in old],
        [entries[at] for at in oldest_first if at in corrected],
        overlaps=bool(known),
    )


def _among_unmarked(entries: list[Entry], unmarked: bytes) -> tuple[set[int], bytes]:
    """Those that a store of format 1 knew, which now get marks; and the keys that are still needed."""
    if not unmarked:
        return set(), b""
    keys, known = unmarked_keys(entries), dict.fromkeys(unpack(unmarked))
    found = {at for at, key in enumerate(keys) if key in known}
    return found, b"".join(known.keys() - set(keys))


def _back_catalogue(entries: list[Entry], known: set[int], first_seen: int) -> set[int]:
    """A feed that grows at its old end shows entries from before we knew it. They follow all that we know."""
    if not known:
        return set()
    oldest = min(entries[at].published for at in known)
    below = range(max(known) + 1, len(entries))
    return {at for at in below if 0 < entries[at].published < min(oldest, first_seen)}


def _corrected(pairs: dict[int, tuple[Mark, Mark]]) -> set[int]:
    """A change to most entries at once is the template's, or a counter's."""
    corrected: set[int] = set()
    for part in ("title", "words", "numbers"):
        changed = {at for at, (new, old) in pairs.items() if getattr(new, part) != getattr(old, part)}
        if len(changed) < _A_TEMPLATE_CHANGES or 2 * len(changed) <= len(pairs):
            corrected |= changed
    return corrected


def remembering(seen: Seen, fresh: list[Mark], remembered: list[Mark], matched: set[int]) -> Seen:
    """A quarter more marks than the feed has ever held. The entries before those keep a short key each."""
    most_held = max(seen.most_held, len(fresh))
    room = max(most_held * 5 // 4, LEAST_MARKS_KEPT)
    marks = fresh + [mark for at, mark in enumerate(remembered) if at not in matched]
    departed = dict.fromkeys([*map(short_key, marks[room:]), *unpack(seen.departed)])
    kept = list(departed)[: max(SHORT_KEYS_KEPT, room)]
    unmarked = seen.unmarked if len(kept) < SHORT_KEYS_KEPT else b""
    return Seen(pack_marks(marks[:room]), len(fresh), b"".join(kept), unmarked, most_held)
