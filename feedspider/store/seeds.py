"""Seeds in the store, and what they say about a feed: its groups and its organisation."""

from collections.abc import Iterable

from feedspider.model.feeds import Listing
from feedspider.read.lists.seeds import Seed
from feedspider.store.catalogue import Catalogue
from feedspider.store.connection import Store, chunks, pairs
from feedspider.store.frontier import Frontier
from feedspider.web import groups
from feedspider.web.places import groups_of, lineage, place_of, place_of_site
from feedspider.web.urls import split
from feedspider.work import View

MOVES_FOLLOWED = 4


def seed_records(store: Store, sites: Iterable[str]) -> dict[str, dict[str, str]]:
    """For each site that is a seed: its groups, and its organisations by folder. ">" marks one had by a redirect."""
    sites = list(dict.fromkeys(sites))
    records = store.batch([("HGETALL", f"{store.prefix}seed:{site}") for site in sites]) if sites else []
    return {site: pairs(record) for site, record in zip(sites, records, strict=True) if record}


def organization_in(record: dict[str, str], paths: list[str]) -> str:
    """The name whose folder holds one of the paths and is deepest; failing that, the name of the host's main seed."""
    folders = [name for name in record if name != "groups"]
    holding = [name for name in folders if any(path.startswith(name.lstrip(">")) for path in paths)]
    if holding:
        return record[max(holding, key=lambda name: (len(name.lstrip(">")), name[0] != ">"))]
    given = sorted((name for name in folders if name[0] != ">"), key=len)
    # Several tenants of one host: a feed in none of their folders is none of theirs.
    return record[given[0]] if len({record[name] for name in given}) == 1 else ""


def label(store: Store, feed: Listing) -> None:
    """Set the feed's groups and organisation from its addresses and the seeds that cover its sites."""
    covering = [each for site in feed.sites for each in lineage(site, place_of_site(site).domain)]
    records = seed_records(store, covering)
    addresses = [url for url in (feed.url, feed.site_url) if url and place_of(url).site in feed.sites]
    mask = feed.groups
    for url in addresses + [f"https://{site}/" for site in feed.sites]:
        mask |= groups_of(url)
    for record in records.values():
        mask |= int(record["groups"])
    feed.groups = mask & ~groups.ALL.bit
    pages = [*addresses, feed.found_on] if feed.found_on else addresses
    for site in sorted(records, key=lambda site: -site.count(".")):
        paths = [split(url)[1] for url in pages if place_of(url).site == site] or ["/"]
        if name := organization_in(records[site], paths):
            feed.organization = name
            break


def _heirs(store: Store, seeds: list[Seed]) -> list[Seed]:
    """A site that was seen to redirect is not asked again, so its seed must be carried to where it leads."""
    heirs: list[Seed] = []
    for _ in range(MOVES_FOLLOWED):
        moves = [
            move
            for chunk in chunks(seeds, 1000)
            for move in store.batch([("HGET", f"{store.prefix}site:{seed.site}", "moved") for seed in chunk])
        ]
        seeds = [
            Seed(move.decode(), seed.organization, seed.groups, inherited=True)
            for seed, move in zip(seeds, moves, strict=True)
            if move and not seed.hub
        ]
        heirs += seeds
    return heirs


def plant(store: Store, seeds: list[Seed], view: View | None = None) -> None:
    """Queue the seeds, and carry their groups and names onto the feeds that are known already."""
    seeds, catalogue = seeds + _heirs(store, seeds), Catalogue(store)
    Frontier(store).seed(seeds, view)
    for _, feed in catalogue.of_domains({place_of(seed.url).domain for seed in seeds if not seed.hub}):
        before = feed.groups, feed.organization
        label(store, feed)
        if (feed.groups, feed.organization) != before:
            catalogue.change(feed.id, lambda record: label(store, record))
