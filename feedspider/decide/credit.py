"""Whose a feed is: the sites that it is credited to, and so its groups and its organisation."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from feedspider.model.feeds import Listing, Sighting
from feedspider.model.finds import OFFERED, Way
from feedspider.model.groups import Groups
from feedspider.model.seeds import SiteSeeds
from feedspider.web.places import Place, lineage, place_of, place_of_site
from feedspider.web.tenants import WHOLE_HOST, path_of

L = TypeVar("L", bound=Listing)


def credited_sites(home_url: str, seen: Sighting) -> list[str]:
    """A feed may claim any home, so the claim counts only where the address or the linking page bears it out."""
    host = place_of(seen.url)
    home = place_of(home_url) if home_url else None
    sites = []
    if home and not home.service and (home.domain == host.domain or host.service):
        sites.append(home.site)
    if not host.service:
        sites.append(host.site)
    if seen.found_on and _page_has_a_claim(seen, home):
        sites.append(place_of(seen.found_on).site)
    return list(dict.fromkeys(sites or [host.site]))


def _page_has_a_claim(seen: Sighting, home: Place | None) -> bool:
    page, host = place_of(seen.found_on), place_of(seen.url)
    if any(place and place.domain == page.domain for place in (host, home, *map(place_of, seen.aliases))):
        return True
    if seen.found_by is Way.LISTING:  # a listing may name strangers' feeds too
        return host.service and (home is None or home.service)
    return seen.found_by in OFFERED


def covering_sites(feed: Listing) -> list[str]:
    """Those whose seeds have a say in its labels."""
    return [each for site in feed.own_sites for each in lineage(site)]


def labelled(feed: L, seeds: Mapping[str, SiteSeeds], groups: Groups) -> L:
    """With the groups and the organisation that its addresses and its sites' seeds give it."""
    own = [url for url in (feed.url, feed.site_url) if url and place_of(url).site in feed.own_sites]
    names = set(feed.groups)
    for url in own + [f"https://{site}/" for site in feed.own_sites]:
        names |= groups.of(url)
    covering = {site: seeds[site] for site in covering_sites(feed) if site in seeds}
    names = names.union(*(each.groups for each in covering.values()))
    return replace(feed, groups=groups.ordered(frozenset(names)), organization=_organization_of(feed, covering))


def _organization_of(feed: Listing, covering: Mapping[str, SiteSeeds]) -> str:
    """Its own domain's seeds speak before those of a site that only declares it, and the most specific first."""
    named = [site for site, seeds in covering.items() if seeds.claims]
    if not named:  # it may have come with a record from another store
        return feed.organization
    domain = place_of_site(feed.own_sites[0]).domain
    named.sort(key=lambda site: (place_of_site(site).domain != domain, -site.count(".")))
    return next(filter(None, (_name_on(site, covering[site], feed) for site in named)), "")


def _paths_on(site: str, urls: Iterable[str]) -> list[str]:
    return [path_of(url) for url in urls if url and place_of(url).site == site]


def _name_on(site: str, seeds: SiteSeeds, feed: Listing) -> str:
    """That of the tenant that it lies under; else of the only one whose pages offer it; else the host's."""
    for path in _paths_on(site, (feed.url, feed.site_url)):
        if (folder := _holder(seeds, path)) != WHOLE_HOST:
            return seeds.claims[folder].organization
    offering = {_holder(seeds, path) for path in _paths_on(site, (feed.found_page, *feed.offered_on))} & set(
        seeds.claims
    )
    return organization_at(seeds, offering.pop() if len(offering) == 1 else WHOLE_HOST)


def _holder(seeds: SiteSeeds, path: str) -> str:
    return max((folder for folder in seeds.claims if path.startswith(folder)), key=len, default=WHOLE_HOST)


def organization_at(seeds: SiteSeeds, path: str) -> str:
    claim = seeds.claims.get(_holder(seeds, path))
    return claim.organization if claim else ""


def paths_of(feed: Listing, site: str) -> list[str]:
    """Where on a site the feed lies or is offered. A tenant has the feed if its folder holds one of these."""
    return _paths_on(site, (feed.url, *feed.aliases, feed.site_url, feed.found_page, *feed.offered_on))
