"""Whose a feed is: the sites that it is credited to, and so its groups and its organisation."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from feedspider.model.feeds import Listing, Sighting
from feedspider.model.finds import OFFERED, Way
from feedspider.model.groups import Groups
from feedspider.model.seeds import SiteSeeds
from feedspider.web.places import Place, lineage, place_of
from feedspider.web.urls import split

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
    return [each for site in feed.sites for each in lineage(site)]


def labelled(feed: L, seeds: Mapping[str, SiteSeeds], groups: Groups) -> L:
    """With the groups and the organisation that its addresses and its sites' seeds give it."""
    own = [url for url in (feed.url, feed.site_url) if url and place_of(url).site in feed.sites]
    names = set(feed.groups)
    for url in own + [f"https://{site}/" for site in feed.sites]:
        names |= groups.of(url)
    covering = [site for site in covering_sites(feed) if site in seeds]
    for site in covering:
        names |= seeds[site].groups
    organization = _organization_of([*own, feed.found_on], covering, seeds) or feed.organization
    return replace(feed, groups=groups.ordered(frozenset(names)), organization=organization)


def _organization_of(pages: list[str], covering: list[str], seeds: Mapping[str, SiteSeeds]) -> str:
    for site in sorted(covering, key=lambda site: -site.count(".")):  # the most specific first
        paths = [split(url)[1] for url in pages if url and place_of(url).site == site]
        if name := organization_in(seeds[site], paths or ["/"]):
            return name
    return ""


def organization_in(seeds: SiteSeeds, paths: list[str]) -> str:
    """The name whose folder holds one of the paths and is deepest; failing that, the name of the host's only tenant."""
    holding = [folder for folder in seeds.claims if any(path.startswith(folder) for path in paths)]
    if holding:
        return seeds.claims[max(holding, key=len)].organization
    given = {claim.organization for claim in seeds.claims.values() if not claim.inherited}
    return given.pop() if len(given) == 1 else ""
