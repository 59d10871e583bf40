"""Forget visits, so that sites are read again."""

import time
from collections.abc import Iterable

from feedspider.actions.plant import plant
from feedspider.model.groups import Names
from feedspider.model.seeds import MOVES_FOLLOWED, Seed, SiteSeeds
from feedspider.store.connection import Store, chunks
from feedspider.store.seeds import Seeds
from feedspider.store.sites import Sites
from feedspider.web.places import lineage, place_of, place_of_site


def forget(store: Store, sites: Iterable[str]) -> set[str]:
    """Each with the site that it redirects to, and its subdomains that are no seeds. Returns those on record."""
    forgotten: set[str] = set()
    for chunk in chunks(sites, 200):
        named = _with_targets(store, chunk)
        domains = Sites(store).domains(list({place_of_site(site).domain for site in named}))
        below = {site for domain in domains.values() for site in domain.sites if not named.isdisjoint(lineage(site))}
        Sites(store).forget(below - (Seeds(store).of(below).keys() - named))
        forgotten |= below.intersection(chunk)
    return forgotten


def _with_targets(store: Store, sites: list[str]) -> set[str]:
    found = set(sites)
    for _ in range(MOVES_FOLLOWED):
        sites = [place_of(state.moved_to).site for state in Sites(store).states(sites) if state.moved_to]
        found.update(sites)
    return found


def revisit_seeds(store: Store, groups: Names) -> None:
    """Begin anew on a batch of the seeds that are due, of these groups or, with none, of any."""
    seeds, now, skipped, begun = Seeds(store), time.time(), 0, 0
    while begun < 1000 and (due := seeds.not_visited_since(now - store.config.revisit, skipped)):
        said = seeds.of(due)
        for site, state in zip(due, Sites(store).states(due), strict=True):
            own = said.get(site, SiteSeeds()).groups
            if groups and groups.isdisjoint(own | store.groups.now.at(place_of_site(site), "/")):
                skipped += 1
            elif state.visited > now - store.config.revisit:
                seeds.note_visit(site, state.visited + 1)
            elif seeds.note_visit(site, now) and state.origin:
                forget(store, [site])
                plant(store, [Seed(url, groups=own) for url in seeds.starts(site) or [state.origin + "/"]])
                begun += 1
