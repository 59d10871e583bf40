"""Whose word there is for a feed's address. That decides between a feed and a stranger's copy of it."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from feedspider.model.entries import Entry
from feedspider.model.feeds import Feed, Listing, Twin
from feedspider.model.finds import OFFERED
from feedspider.web.places import place_of, url_key

_LINKS_COUNTED = 25


class Standing(Enum):
    """Of a newly found twin, towards the feed that is known."""

    PEER = auto()  # the same publisher has both
    COPY = auto()
    ORIGINAL = auto()  # it is the known feed that is the copy


def domain_linked_to(entries: Sequence[Entry]) -> str:
    domains = Counter(place_of(entry.url).domain for entry in entries[:_LINKS_COUNTED] if entry.url.startswith("http"))
    return domains.most_common(1)[0][0] if domains else ""


def twin_at(feed: Listing, url: str) -> Twin | None:
    return next((twin for twin in feed.twins if url_key(url) in map(url_key, (twin.url, *twin.aliases))), None)


def vouching_domains(feed: Listing) -> set[str]:
    """Those that serve the feed, redirect to it or offer it. A feed service speaks for nobody."""
    places = [place_of(url) for url in (feed.url, *feed.own_aliases)]
    if feed.found_page and (feed.found_by in OFFERED or places[0].service):
        places.append(place_of(feed.found_page))
    return {place.domain for place in places if not place.service or place.is_tenant}


def standing_of(fresh: Feed, known: Feed) -> Standing:
    """A copy may claim any home, but its entries link to the publisher's pages, or it would be no twin."""
    new, old = vouching_domains(fresh), vouching_domains(known)
    claimed = (fresh.polling.links_to if fresh.polling else "", place_of(known.site_url or known.url).domain)
    publisher = next((domain for domain in claimed if domain in new | old), None)
    if publisher is None:
        return Standing.PEER if new & old else Standing.COPY
    if publisher not in new:
        return Standing.COPY
    return Standing.PEER if publisher in old else Standing.ORIGINAL
