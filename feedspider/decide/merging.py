"""Making one record of two."""

from msgspec.structs import replace

from feedspider.decide.identity import KEY_BYTES
from feedspider.decide.ownership import Standing, standing_of, twin_at
from feedspider.decide.sightings import with_sighting
from feedspider.decide.twins import first_gap
from feedspider.model.feeds import Feed, Reason, Sighting, State, Twin, polling_of
from feedspider.web.places import place_of, url_key


def met_again(known: Feed, fresh: Feed, seen: Sighting, now: int) -> Feed:
    """`fresh` was fetched at one of the known feed's addresses, or by way of one."""
    if not twin_at(known, fresh.url):
        known = _at_the_better_address(known, fresh)
    if not known.works and known.state is not State.REMOVED and url_key(fresh.url) == url_key(known.url):
        known = replace(known, state=fresh.state, failure=None, failures=0, last_success=now)
    return with_sighting(_woken(known, now), seen)


def with_twin(known: Feed, fresh: Feed, seen: Sighting, now: int) -> Feed:
    """`fresh` is at another address, and holds the same entries."""
    standing = standing_of(fresh, known)
    if standing is Standing.ORIGINAL:
        return _taken_over(known, fresh, now)
    kept = _woken(_at_the_better_address(known, fresh), now) if standing is Standing.PEER else known
    if kept.url == fresh.url:
        twin = replace(_as_twin(known, fresh, now), sites=known.own_sites)
    else:
        twin = replace(_as_twin(fresh, known, now), is_copy=standing is Standing.COPY)
    return with_sighting(replace(kept, twins=(*kept.twins, twin), language=kept.language or fresh.language), seen)


def _as_twin(feed: Feed, beside: Feed, now: int) -> Twin:
    leading_to_it = tuple(url for url in feed.aliases if not twin_at(feed, url))
    top = polling_of(feed).sketch[:KEY_BYTES]
    return Twin(
        feed.url, feed.found_by, feed.found_page, leading_to_it, top=top, asked=now, gap=first_gap(feed, beside)
    )


def _taken_over(copy: Feed, original: Feed, now: int) -> Feed:
    """The record keeps its id and its memory of entries, and gets the original's address and labels."""
    others = [replace(twin, is_copy=True) for twin in copy.twins]
    sites = tuple(site for site in copy.sites if site not in original.sites)
    twin = replace(_as_twin(copy, original, now), is_copy=True, sites=sites)
    state, old = polling_of(original), polling_of(copy)
    if old.history:  # its next poll must read the entries, for any that have come since the last
        state = replace(state, seen=old.seen, history=old.history, rhythm=old.rhythm, etag="", modified="", digest=0)
    others = [replace(each, sites=tuple(site for site in each.sites if site in sites)) for each in others]
    kept = absorbing(replace(original, id=copy.id, polling=state, twins=(twin,)), replace(copy, twins=tuple(others)))
    return replace(kept, organization="")


def _merit(feed: Feed) -> tuple[object, ...]:
    is_https = feed.url.startswith("https:")
    return not place_of(feed.url).service, is_https, polling_of(feed).seen.held, -len(feed.url), feed.url


def _at_the_better_address(known: Feed, fresh: Feed) -> Feed:
    """Once a feed has been polled, only https replaces its address here."""
    old, new = polling_of(known), polling_of(fresh)
    if old.history:
        is_upgrade = url_key(fresh.url) == url_key(known.url) and fresh.url.startswith("https:")
        return _listed_at(known, fresh.url) if is_upgrade else known
    if old.sketch[:KEY_BYTES] != new.sketch[:KEY_BYTES] or _merit(fresh) <= _merit(known):
        return known
    return replace(_listed_at(known, fresh.url), title=fresh.title or known.title, format=fresh.format, polling=new)


def _listed_at(feed: Feed, url: str) -> Feed:
    return replace(feed, url=url, aliases=(*feed.aliases, feed.url))


def _woken(feed: Feed, now: int) -> Feed:
    """A failing feed is polled at once, so that the poller can try its new alias."""
    if not feed.failures:
        return feed
    state = State.DEAD if feed.state is State.RETIRED else feed.state
    return replace(feed, state=state, polling=replace(polling_of(feed), due=now, reason=Reason.ALIAS))


def absorbing(kept: Feed, other: Feed) -> Feed:
    """With all that was known of a record which is about to be deleted."""
    return replace(
        kept,
        aliases=tuple(sorted({*kept.aliases, *other.aliases, other.url} - {kept.url})),
        sites=tuple(dict.fromkeys(kept.sites + other.sites)),
        twins=kept.twins + other.twins,
        offered_on=tuple(dict.fromkeys(kept.offered_on + other.offered_on)),
        first_seen=min(kept.first_seen, other.first_seen),
        declared=kept.declared or other.declared,
        is_chosen=kept.is_chosen or other.is_chosen,
        by_hand=kept.by_hand or other.by_hand,
        chosen_tier=kept.chosen_tier or other.chosen_tier,
        organization=kept.organization or other.organization,
    )
