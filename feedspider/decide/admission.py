"""How a sighting of a feed becomes a record, or adds to one."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from feedspider.decide import downloads
from feedspider.decide.identity import Likeness, are_twins, sketch_of
from feedspider.decide.merging import absorbing, met_again, with_twin
from feedspider.decide.moves import looks_the_same
from feedspider.decide.novelty import baseline
from feedspider.decide.ownership import domain_linked_to
from feedspider.decide.schedule import FIRST_WAIT, Rhythm
from feedspider.decide.sightings import MAX_ALIASES, with_sighting
from feedspider.model.entries import Entry, ParsedFeed
from feedspider.model.feeds import Change, Feed, Polling, Sighting, State, Twin, feed_id, polling_of
from feedspider.model.jobs import Snapshot
from feedspider.model.replies import Reply
from feedspider.read.feeds.about import last_entry_of
from feedspider.web.places import url_key

MAX_RECHECKS = 3
_UNDATED_STALE_SECONDS = 3600


class Neighbours(NamedTuple):
    """The records that a sighted feed may be one with."""

    at_its_addresses: Sequence[Feed] = ()
    sharing_an_entry: Sequence[Feed] = ()
    namesakes: Sequence[Feed] = ()  # of the same site and title


class Admitted(Change, frozen=True):
    is_new: bool = False
    missed: Sequence[Entry] = ()  # by the substitute that it replaces


class MustRecheck(NamedTuple):
    """This may be its twin, but what we have of it is too old to say."""

    feed: Feed


def new_feed(seen: Sighting, reply: Reply, parsed: ParsedFeed, now: int) -> Feed:
    """What the feed holds now is its baseline."""
    state = Polling(
        due=now + FIRST_WAIT,
        seen=baseline(parsed.entries),
        rhythm=Rhythm.starting([entry.published for entry in parsed.entries], now).pack(),
        links_to=domain_linked_to(parsed.entries),
    )
    feed = Feed(feed_id(url_key(seen.url)), seen.url, site_url=parsed.home, first_seen=now, last_success=now)
    return with_sighting(downloads.described(feed, downloads.with_validators(state, reply, now), parsed, now), seen)


def unverified_feed(seen: Sighting, now: int) -> Feed:
    feed = Feed(feed_id(url_key(seen.url)), seen.url, state=seen.state, failure=seen.failure, first_seen=now)
    return with_sighting(feed, seen)


def admission_of(
    fresh: Feed, seen: Sighting, near: Neighbours, rechecked: Sequence[Snapshot], now: int
) -> Admitted | MustRecheck:
    """`fresh` is a verified feed, or the record of one that could not be verified."""
    near = _without_captures(near) if fresh.polling else near
    there = [feed for feed in near.at_its_addresses if not _only_redirects_to(feed, fresh)]
    if len(there) < len(near.at_its_addresses):
        fresh, seen = _without_its_route(fresh, seen)
    if known := next(filter(_is_settled, there), None):
        kept = _known_by_address(known, fresh, seen, now)
    elif known := _twin_among([*near.sharing_an_entry, *near.namesakes], fresh, rechecked):
        kept = with_twin(known, fresh, seen, now)
    elif doubtful := _too_old_to_compare(near.namesakes, fresh, rechecked, now):
        return MustRecheck(doubtful)
    else:
        kept = fresh
    return _in_place_of_dead_addresses(kept, there, is_new=not known or kept is fresh)


def _is_settled(feed: Feed) -> bool:
    return feed.polling is not None or feed.state is State.REMOVED


def _without_captures(near: Neighbours) -> Neighbours:
    """What is live takes the place of what was captured, as of a dead address, and is never its twin."""

    def live(feeds: Sequence[Feed]) -> list[Feed]:
        return [feed for feed in feeds if feed.state is not State.ARCHIVED]

    there = [replace(feed, polling=None) if feed.state is State.ARCHIVED else feed for feed in near.at_its_addresses]
    return Neighbours(there, live(near.sharing_an_entry), live(near.namesakes))


def admission_of_capture(fresh: Feed, seen: Sighting, near: Neighbours) -> Admitted | None:
    """None if the catalogue knows better: the feed has been live, has been removed, or has a later capture."""
    there = near.at_its_addresses
    if any(feed.state is State.REMOVED or (feed.polling and not 0 < feed.captured < fresh.captured) for feed in there):
        return None
    if any(feed.url != fresh.url and feed.polling for feed in there):
        return None
    twin = None if there else _twin_among([*near.sharing_an_entry, *near.namesakes], fresh, ())
    if twin:
        return Admitted(with_sighting(twin, seen)) if twin.state is State.ARCHIVED else None
    is_new = not any(feed.polling for feed in there)
    return _in_place_of_dead_addresses(fresh, [replace(feed, polling=None) for feed in there], is_new)


def _only_redirects_to(known: Feed, fresh: Feed) -> bool:
    """Whether the known feed's address now leads to another publication."""
    if not known.polling or not fresh.polling or url_key(fresh.url) in map(url_key, (known.url, *known.aliases)):
        return False
    return not looks_the_same(known, fresh.url, likeness_of(fresh))


def _without_its_route(fresh: Feed, seen: Sighting) -> tuple[Feed, Sighting]:
    """The page that led here meant another feed, and has no claim on this one."""
    seen = Sighting(seen.url, seen.found_by, tier=seen.tier)
    return with_sighting(replace(fresh, aliases=(), sites=(), found_on="", declared=False), seen), seen


def _known_by_address(known: Feed, fresh: Feed, seen: Sighting, now: int) -> Feed:
    if known.polling and fresh.polling:
        return met_again(known, fresh, seen, now)
    return with_sighting(known, seen) if known.polling or not fresh.by_hand else fresh


def _in_place_of_dead_addresses(kept: Feed, there: Sequence[Feed], is_new: bool) -> Admitted:
    """Records of addresses that did not work before give way to the feed that they turn out to serve."""
    replaced = [feed for feed in there if not feed.polling]
    for feed in replaced:
        kept = absorbing(kept, feed)
    return Admitted(kept, tuple(feed for feed in replaced if feed.id != kept.id), is_new=is_new)


def split_off(twin: Twin, seen: Sighting, reply: Reply, parsed: ParsedFeed, now: int) -> Feed:
    """A twin as a feed of its own. A copy's claim to the home of the original counts for nothing."""
    fresh = new_feed(seen, reply, dataclasses.replace(parsed, home="") if twin.is_copy else parsed, now)
    return replace(fresh, sites=tuple(dict.fromkeys(fresh.sites + twin.sites)))


def snapshot_of(feed: str, parsed: ParsedFeed, now: int) -> Snapshot:
    return Snapshot(feed, sketch_of(parsed.entries, parsed.home), last_entry_of(parsed, 0, now))


def likeness_of(feed: Feed) -> Likeness:
    state = feed.polling or Polling()
    return Likeness(feed.title, feed.site_url, state.sketch, feed.last_entry, state.cut_short)


def _twin_among(feeds: Sequence[Feed], fresh: Feed, rechecked: Sequence[Snapshot]) -> Feed | None:
    feeds = [feed for feed in feeds if not feed.is_substitute and not fresh.is_substitute]
    snapshots = {each.feed: each for each in rechecked if each.sketch}
    for feed in feeds:
        likeness = likeness_of(feed)
        if snapshot := snapshots.get(feed.id):
            likeness = likeness._replace(sketch=snapshot.sketch, last_entry=snapshot.last_entry)
        if len(feed.aliases) < MAX_ALIASES and are_twins(likeness, likeness_of(fresh)):
            return feed
    return None


def _too_old_to_compare(namesakes: Sequence[Feed], fresh: Feed, rechecked: Sequence[Snapshot], now: int) -> Feed | None:
    if fresh.is_substitute or not fresh.polling or not fresh.polling.sketch or len(rechecked) >= MAX_RECHECKS:
        return None
    outdated_before = fresh.last_entry or now - _UNDATED_STALE_SECONDS
    looked_at = {each.feed for each in rechecked}
    for feed in namesakes:
        if (
            feed.id not in looked_at
            and not (feed.failures or feed.is_substitute)
            and polling_of(feed).fetched <= outdated_before
        ):
            return feed
    return None
