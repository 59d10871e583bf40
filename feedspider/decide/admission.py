"""How a sighting of a feed becomes a record, or adds to one."""

from dataclasses import dataclass

from feedspider.decide.identity import Likeness, sketch_of
from feedspider.decide.novelty import baseline
from feedspider.decide.polls import note_download
from feedspider.decide.schedule import FIRST_WAIT, Rhythm
from feedspider.model.entries import ParsedFeed
from feedspider.model.feeds import Feed, Listing, Polling, feed_id
from feedspider.model.finds import DECLARED, OFFERED, Way
from feedspider.web.places import place_of, url_key
from feedspider.web.replies import Reply
from feedspider.web.urls import split

MAX_ALIASES = 100
MAX_SITES = 50


@dataclass(frozen=True)
class Sighting:
    """Where and how a feed's address was met."""

    url: str  # the address to list: the last one before any temporary redirect
    aliases: list[str]  # the others that the redirects passed through
    found_by: str
    found_on: str
    tier: str = ""


def new_feed(seen: Sighting, reply: Reply, parsed: ParsedFeed, now: int) -> Feed:
    """What the feed holds now is its baseline."""
    state = Polling(due=now + FIRST_WAIT, reason="new")
    feed = Feed(feed_id(url_key(seen.url)), seen.url, site_url=parsed.home, first_seen=now, polling=state)
    note_download(feed, state, reply, parsed, now)
    state.seen = baseline(parsed.entries)
    state.rhythm = Rhythm.starting([entry.published for entry in parsed.entries], now).pack()
    add_sighting(feed, seen)
    return feed


def unverified_feed(seen: Sighting, state: str, note: str, now: int) -> Feed:
    feed = Feed(feed_id(url_key(seen.url)), seen.url, state=state, note=note, first_seen=now)
    add_sighting(feed, seen)
    return feed


def add_sighting(feed: Feed, seen: Sighting) -> None:
    addresses = {seen.url, *seen.aliases}
    feed.aliases = sorted(
        ({*feed.aliases, *addresses} if len(feed.aliases) < MAX_ALIASES else set(feed.aliases)) - {feed.url}
    )
    if not feed.found_by:
        feed.found_by, feed.found_on = seen.found_by, seen.found_on
    feed.declared |= seen.found_by in DECLARED
    if seen.found_by == Way.HAND:
        feed.by_hand, feed.chosen_tier = True, seen.tier or feed.chosen_tier
        if feed.state == "removed":
            feed.state = "active" if feed.polling and feed.polling.seen.held else "empty"
    feed.sites += [site for site in _credited(feed, seen) if site not in feed.sites][: MAX_SITES - len(feed.sites)]
    if not feed.site_url or feed.site_url == feed.url:
        feed.site_url = split(seen.found_on if place_of(feed.url).service and seen.found_on else feed.url)[0] + "/"


def _credited(feed: Feed, seen: Sighting) -> list[str]:
    """A feed may claim any home, so the claim counts only where the address or the linking page bears it out."""
    host = place_of(seen.url)
    home = place_of(feed.site_url) if feed.site_url else None
    sites = [] if host.service else [host.site]
    if home and not home.service and (home.domain == host.domain or host.service):
        sites.insert(0, home.site)
    if seen.found_on:
        page = place_of(seen.found_on)
        ways_in = [host, *map(place_of, seen.aliases), *([home] if home else [])]
        own = any(place.domain == page.domain for place in ways_in)
        speaks_for_another = home is not None and not home.service and home.domain != page.domain
        listed = seen.found_by == Way.LISTING
        if own or (seen.found_by in OFFERED and not listed) or (listed and host.service and not speaks_for_another):
            sites.append(page.site)
    return list(dict.fromkeys(sites or [host.site]))


def likeness_of(feed: Feed) -> Likeness:
    return Likeness(feed.title, feed.site_url, feed.polling.sketch if feed.polling else b"", feed.last_entry)


def fresh_likeness(parsed: ParsedFeed, now: float) -> Likeness:
    dates = [entry.published for entry in parsed.entries if entry.published <= now]
    return Likeness(parsed.title, parsed.home, sketch_of(parsed.entries, parsed.home), max(dates, default=0))


def _merit(feed: Feed) -> tuple[object, ...]:
    entries = feed.polling.seen.held if feed.polling else 0
    return not place_of(feed.url).service, feed.url.startswith("https"), entries, -len(feed.url), feed.url


def merge_twin(known: Feed, twin: Feed, seen: Sighting, now: int) -> None:
    """Fold a newly verified twin into the record that is kept."""
    old, new = known.polling, twin.polling
    assert old and new
    if old.history:  # it has been polled, so it changes address only as the poller would have it
        if url_key(twin.url) == url_key(known.url) and twin.url.startswith("https"):
            known.aliases, known.url = [*known.aliases, known.url], twin.url
        if old.failures:
            old.due, old.reason = now, "alias"
            if known.state == "retired":
                known.state = "dead"
    elif old.sketch[:4] == new.sketch[:4] and _merit(twin) > _merit(known):
        known.aliases, known.url = [*known.aliases, known.url], twin.url
        known.title, known.format, known.polling = twin.title or known.title, twin.format, new
    if not known.works and known.state != "removed" and url_key(twin.url) == url_key(known.url):
        known.state, known.note = twin.state, ""
    known.language = known.language or twin.language
    add_sighting(known, seen)


def absorb(kept: Listing, other: Listing) -> None:
    """Take over all that was known of a record which is about to be deleted."""
    kept.aliases = sorted({*kept.aliases, *other.aliases, other.url} - {kept.url})
    kept.sites = list(dict.fromkeys(kept.sites + other.sites))
    kept.first_seen = min(kept.first_seen, other.first_seen)
    kept.declared |= other.declared
    kept.by_hand |= other.by_hand
    kept.chosen_tier = kept.chosen_tier or other.chosen_tier
    kept.organization = kept.organization or other.organization
