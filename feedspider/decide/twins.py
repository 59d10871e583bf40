"""Undoing a merge. A twin is read again now and then, and is split off if it has gone its own way."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from feedspider.decide.identity import Likeness, are_twins, content_key, plain_title, sketch_of, unpack
from feedspider.decide.marks import mark_of, unpack_marks
from feedspider.decide.schedule import HOUR
from feedspider.model.entries import Entry, ParsedFeed
from feedspider.model.feeds import Feed, Twin, polling_of
from feedspider.model.jobs import Compare
from feedspider.web.places import url_key

SHORTEST_GAP, LONGEST_GAP = 4, 32  # polls
_A_SLOW_POLL = 6 * HOUR  # a quiet feed's gap is counted in these
_CACHE_LAG = 2 * HOUR  # for so long one address may be ahead of the other


class Agrees(NamedTuple):
    twin: Twin | None  # None if it now redirects to the feed, and so cannot be another stream


class Diverges(NamedTuple):
    missed: list[Entry]  # the oldest first


def first_gap(one: Feed, other: Feed) -> int:
    """Two formats under one title are seldom two streams."""
    is_other_format = one.format != other.format and plain_title(one.title) == plain_title(other.title)
    return LONGEST_GAP if is_other_format else SHORTEST_GAP


def after_a_poll(feed: Feed, now: int) -> tuple[Feed, list[Compare]]:
    """The feed with its twins one poll on, and the readings that are due."""
    twins, due = [], []
    for twin in feed.twins:
        if twin.suspect or twin.polls_since + 1 >= twin.gap or now - twin.asked >= twin.gap * _A_SLOW_POLL:
            due.append(Compare(url=twin.url, feed=feed.id))
            twins.append(replace(twin, asked=now, polls_since=0, gap=min(2 * twin.gap, LONGEST_GAP)))
        else:
            twins.append(replace(twin, polls_since=twin.polls_since + 1))
    return replace(feed, twins=tuple(twins)), due


def compared(job: Compare, feed: Feed, twin: Twin, parsed: ParsedFeed | None, now: int) -> Agrees | Diverges:
    """`parsed` is None if the twin's address did not work."""
    if url_key(feed.url) in map(url_key, (*job.route.via, job.url)):
        return Agrees(twin if twin.is_copy else None)  # a stranger may change their mind
    if not parsed or not parsed.entries:
        return Agrees(replace(twin, suspect=b""))
    fresh = next((snapshot.sketch for snapshot in job.rechecked if snapshot.sketch), None)
    return _side_by_side(feed, fresh, twin, parsed) if fresh else _with_memory(feed, twin, parsed, now)


def _side_by_side(feed: Feed, fresh: bytes, twin: Twin, parsed: ParsedFeed) -> Agrees | Diverges:
    """`fresh` is the sketch of the feed as it has just been read."""
    missed = [entry for entry in _missed(feed, twin, parsed.entries) if content_key(entry) not in unpack(fresh)]
    is_same = are_twins(
        Likeness(feed.title, feed.site_url, fresh, 0),
        Likeness(parsed.title, feed.site_url, sketch_of(parsed.entries), 0),
    )
    return Agrees(twin) if is_same and not missed else Diverges(missed)


def _with_memory(feed: Feed, twin: Twin, parsed: ParsedFeed, now: int) -> Agrees | Diverges:
    missed = _missed(feed, twin, parsed.entries)
    if not missed:
        return Agrees(replace(twin, top=content_key(parsed.entries[0]), suspect=b""))
    is_lasting = twin.suspect in map(content_key, missed) or any(0 < e.published < now - _CACHE_LAG for e in missed)
    if is_lasting or twin.is_copy:
        return Diverges(missed)
    return Agrees(replace(twin, suspect=content_key(missed[-1])))


def _missed(feed: Feed, twin: Twin, entries: Sequence[Entry]) -> list[Entry]:
    """Those that the twin has gained and the feed has never had. Below all shared entries is only a longer tail."""
    keys, shared = [content_key(entry) for entry in entries], _shared(feed, twin, entries)
    above = range(max(shared, default=len(entries)))
    was_there = keys.index(twin.top) if twin.top in keys else len(entries)
    gained = [at for at in above if at < was_there or entries[at].published > feed.first_seen]
    return [entries[at] for at in reversed(gained) if at not in shared]


def _shared(feed: Feed, twin: Twin, entries: Sequence[Entry]) -> set[int]:
    state = polling_of(feed)
    names = {(mark.link, mark.title) for mark in unpack_marks(state.seen.marks)} - {(0, 0)}
    keys = {*unpack(state.sketch), twin.top}
    marks = [mark_of(entry) for entry in entries]
    return {at for at, mark in enumerate(marks) if (mark.link, mark.title) in names or content_key(entries[at]) in keys}


def with_reading(feed: Feed, url: str, twin: Twin | None) -> Feed:
    twins = (twin if each.url == url else each for each in feed.twins)
    return replace(feed, twins=tuple(filter(None, twins)))


def without(feed: Feed, twin: Twin) -> Feed:
    """Without all that the twin has brought. Its labels must then be worked out again."""
    kept = replace(
        feed,
        twins=tuple(each for each in feed.twins if each.url != twin.url),
        aliases=tuple(url for url in feed.aliases if url != twin.url and url not in twin.aliases),
        sites=tuple(site for site in feed.sites if site not in twin.sites) or feed.sites,
        offered_on=tuple(page for page in feed.offered_on if page != twin.found_on),
    )
    return replace(kept, groups=(), organization="") if kept.own_sites != feed.own_sites else kept
