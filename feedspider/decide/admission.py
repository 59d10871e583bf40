"""How a sighting of a feed becomes a record, or adds to one."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from feedspider.decide import downloads
from feedspider.decide.credit import credited_sites
from feedspider.decide.identity import Likeness, are_twins, sketch_of
from feedspider.decide.novelty import baseline
from feedspider.decide.polls import polling_of
from feedspider.decide.schedule import FIRST_WAIT, Rhythm
from feedspider.model.entries import ParsedFeed
from feedspider.model.feeds import Change, Feed, Polling, Reason, Sighting, State, feed_id
from feedspider.model.finds import DECLARED, Way
from feedspider.model.jobs import Snapshot
from feedspider.model.replies import Reply
from feedspider.read.feeds.about import last_entry_of
from feedspider.web.places import place_of, url_key
from feedspider.web.urls import split

MAX_ALIASES = 100
MAX_SITES = 50
MAX_RECHECKS = 3
_UNDATED_STALE_SECONDS = 3600


class Neighbours(NamedTuple):
    """The records that a sighted feed may be one with."""

    at_its_addresses: Sequence[Feed] = ()
    sharing_an_entry: Sequence[Feed] = ()
    namesakes: Sequence[Feed] = ()  # of the same site and title


class Admitted(Change, frozen=True):
    is_new: bool = False


class MustRecheck(NamedTuple):
    """This may be its twin, but what we have of it is too old to say."""

    feed: Feed


def new_feed(seen: Sighting, reply: Reply, parsed: ParsedFeed, now: int) -> Feed:
    """What the feed holds now is its baseline."""
    state = Polling(
        due=now + FIRST_WAIT,
        seen=baseline(parsed.entries),
        rhythm=Rhythm.starting([entry.published for entry in parsed.entries], now).pack(),
    )
    feed = Feed(feed_id(url_key(seen.url)), seen.url, site_url=parsed.home, first_seen=now)
    return with_sighting(downloads.described(feed, downloads.with_validators(state, reply, now), parsed, now), seen)


def unverified_feed(seen: Sighting, now: int) -> Feed:
    feed = Feed(feed_id(url_key(seen.url)), seen.url, state=seen.state, failure=seen.failure, first_seen=now)
    return with_sighting(feed, seen)


def with_sighting(feed: Feed, seen: Sighting) -> Feed:
    addresses = {seen.url, *seen.aliases} if len(feed.aliases) < MAX_ALIASES else set()
    feed = replace(
        feed,
        aliases=tuple(sorted({*feed.aliases, *addresses} - {feed.url})),
        declared=feed.declared or seen.found_by in DECLARED,
        sites=tuple(dict.fromkeys([*feed.sites, *credited_sites(feed.site_url, seen)]))[:MAX_SITES],
    )
    if not feed.found_by:
        feed = replace(feed, found_by=seen.found_by, found_on=seen.found_on)
    if not feed.site_url or feed.site_url == feed.url:
        page = seen.found_on if place_of(feed.url).service and seen.found_on else feed.url
        feed = replace(feed, site_url=split(page)[0] + "/")
    return _given_by_hand(feed, seen.tier) if seen.found_by is Way.HAND else feed


def _given_by_hand(feed: Feed, tier: str) -> Feed:
    if feed.state is State.REMOVED:
        feed = replace(feed, state=State.ACTIVE if feed.polling and feed.polling.seen.held else State.EMPTY)
    return replace(feed, by_hand=True, chosen_tier=tier or feed.chosen_tier)


def admission_of(
    fresh: Feed, seen: Sighting, near: Neighbours, rechecked: Sequence[Snapshot], now: int
) -> Admitted | MustRecheck:
    """`fresh` is a verified feed, or the record of one that could not be verified."""
    settled = [feed for feed in near.at_its_addresses if feed.polling or feed.state is State.REMOVED]
    known = settled[0] if settled else _twin_among([*near.sharing_an_entry, *near.namesakes], fresh, rechecked)
    if not known and (doubtful := _too_old_to_compare(near.namesakes, fresh, rechecked, now)):
        return MustRecheck(doubtful)
    if known and known.polling and fresh.polling:
        kept = with_sighting(_merged(known, fresh, now), seen)
    elif known and (known.polling or not fresh.by_hand):
        kept = with_sighting(known, seen)
    else:
        kept, known = fresh, None
    # Records of addresses that did not work before give way to the feed that they turn out to serve.
    replaced = [feed for feed in near.at_its_addresses if feed is not known and not feed.polling]
    for feed in replaced:
        kept = absorbing(kept, feed)
    return Admitted(kept, tuple(feed for feed in replaced if feed.id != kept.id), is_new=known is None)


def snapshot_of(feed: str, parsed: ParsedFeed, now: int) -> Snapshot:
    return Snapshot(feed, sketch_of(parsed.entries, parsed.home), last_entry_of(parsed, 0, now))


def likeness_of(feed: Feed) -> Likeness:
    return Likeness(feed.title, feed.site_url, feed.polling.sketch if feed.polling else b"", feed.last_entry)


def _twin_among(feeds: Sequence[Feed], fresh: Feed, rechecked: Sequence[Snapshot]) -> Feed | None:
    snapshots = {each.feed: each for each in rechecked if each.sketch}
    for feed in feeds:
        likeness = likeness_of(feed)
        if snapshot := snapshots.get(feed.id):
            likeness = likeness._replace(sketch=snapshot.sketch, last_entry=snapshot.last_entry)
        if are_twins(likeness, likeness_of(fresh)):
            return feed
    return None


def _too_old_to_compare(namesakes: Sequence[Feed], fresh: Feed, rechecked: Sequence[Snapshot], now: int) -> Feed | None:
    if not fresh.polling or not fresh.polling.sketch or len(rechecked) >= MAX_RECHECKS:
        return None
    outdated_before = fresh.last_entry or now - _UNDATED_STALE_SECONDS
    looked_at = {each.feed for each in rechecked}
    for feed in namesakes:
        if feed.id not in looked_at and not feed.failures and polling_of(feed).fetched <= outdated_before:
            return feed
    return None


def _merit(feed: Feed) -> tuple[object, ...]:
    is_https = feed.url.startswith("https:")
    return not place_of(feed.url).service, is_https, polling_of(feed).seen.held, -len(feed.url), feed.url


def _merged(known: Feed, twin: Feed, now: int) -> Feed:
    """Fold a newly verified twin into the record that is kept."""
    old, new = polling_of(known), polling_of(twin)
    if old.history:
        known = _merged_after_polls(known, twin, now)
    elif old.sketch[:4] == new.sketch[:4] and _merit(twin) > _merit(known):
        known = replace(_listed_at(known, twin.url), title=twin.title or known.title, format=twin.format, polling=new)
    if not known.works and known.state is not State.REMOVED and url_key(twin.url) == url_key(known.url):
        known = replace(known, state=twin.state, failure=None)
    return replace(known, language=known.language or twin.language)


def _merged_after_polls(known: Feed, twin: Feed, now: int) -> Feed:
    """It changes address only as the poller would have it."""
    if url_key(twin.url) == url_key(known.url) and twin.url.startswith("https:"):
        known = _listed_at(known, twin.url)
    if not known.failures:
        return known
    state = State.DEAD if known.state is State.RETIRED else known.state
    return replace(known, state=state, polling=replace(polling_of(known), due=now, reason=Reason.ALIAS))


def _listed_at(feed: Feed, url: str) -> Feed:
    return replace(feed, url=url, aliases=(*feed.aliases, feed.url))


def absorbing(kept: Feed, other: Feed) -> Feed:
    """With all that was known of a record which is about to be deleted."""
    return replace(
        kept,
        aliases=tuple(sorted({*kept.aliases, *other.aliases, other.url} - {kept.url})),
        sites=tuple(dict.fromkeys(kept.sites + other.sites)),
        first_seen=min(kept.first_seen, other.first_seen),
        declared=kept.declared or other.declared,
        by_hand=kept.by_hand or other.by_hand,
        chosen_tier=kept.chosen_tier or other.chosen_tier,
        organization=kept.organization or other.organization,
    )
