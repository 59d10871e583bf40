"""What a sighting of one of its addresses adds to a feed's record."""

from msgspec.structs import replace

from feedspider.decide.credit import credited_sites
from feedspider.decide.ownership import twin_at
from feedspider.model.feeds import Feed, Kind, Sighting, State, Twin
from feedspider.model.finds import DECLARED, Way
from feedspider.web.places import place_of
from feedspider.web.urls import split

MAX_ALIASES = 100
MAX_SITES = 50
MAX_OFFERS = 500


def with_sighting(feed: Feed, seen: Sighting) -> Feed:
    addresses = {seen.url, *seen.aliases} if len(feed.aliases) < MAX_ALIASES else set()
    credited = credited_sites(feed.site_url, seen)
    feed = replace(
        feed,
        aliases=tuple(sorted({*feed.aliases, *addresses} - {feed.url})),
        groups=tuple(dict.fromkeys(feed.groups + seen.groups)),
        declared=feed.declared or seen.found_by in DECLARED,
        sites=tuple(dict.fromkeys([*feed.sites, *credited]))[:MAX_SITES],
        twins=_twins_after(feed, seen, credited),
    )
    if seen.named or seen.found_by in (Way.LISTING, Way.OPML, Way.HAND):
        feed = replace(feed, is_chosen=True, kind=Kind.POSTS if feed.kind is Kind.TOPIC else feed.kind)
    feed = _with_its_origin(feed, seen)
    return _given_by_hand(feed, seen.tier) if seen.found_by is Way.HAND else _offered(feed, seen.found_on, credited)


def _with_its_origin(feed: Feed, seen: Sighting) -> Feed:
    """Where it was found and where its home is, unless these are known."""
    if not feed.found_by:
        found_on = seen.found_on or (seen.archive and f"archive:{seen.archive}")
        feed = replace(feed, found_by=Way.ARCHIVE if seen.archive else seen.found_by, found_on=found_on)
    if not feed.site_url or feed.site_url == feed.url:
        page = seen.found_on if place_of(feed.url).service and seen.found_on else feed.url
        feed = replace(feed, site_url=split(page)[0] + "/")
    return feed


def _twins_after(feed: Feed, seen: Sighting, credited: list[str]) -> tuple[Twin, ...]:
    """Each keeps account of what it has brought to the record, so that it can take that away again."""
    met = twin_at(feed, seen.url)
    if not met:
        return tuple(replace(each, sites=tuple(s for s in each.sites if s not in credited)) for each in feed.twins)
    sites = (*met.sites, *(site for site in credited if site not in feed.sites))
    aliases = tuple(sorted({*met.aliases, seen.url, *seen.aliases} - {met.url, feed.url}))[:MAX_ALIASES]
    return tuple(replace(met, sites=sites, aliases=aliases) if each is met else each for each in feed.twins)


def _offered(feed: Feed, page: str, credited: list[str]) -> Feed:
    is_known = not page or page == feed.found_on or page in feed.offered_on
    if is_known or len(feed.offered_on) >= MAX_OFFERS or place_of(page).site not in credited:
        return feed
    return replace(feed, offered_on=(*feed.offered_on, page))


def _given_by_hand(feed: Feed, tier: str) -> Feed:
    if feed.state is State.REMOVED:
        feed = replace(feed, state=State.ACTIVE if feed.polling and feed.polling.seen.held else State.EMPTY)
    return replace(feed, by_hand=True, chosen_tier=tier or feed.chosen_tier)
