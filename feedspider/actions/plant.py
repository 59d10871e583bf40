"""Queue seeds, and carry what they say onto the sites and the feeds that are known already."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from feedspider.actions.label import relabel
from feedspider.decide.credit import organization_at
from feedspider.decide.planting import planting_of
from feedspider.decide.visits import needs_a_new_visit
from feedspider.model.outcomes import Context
from feedspider.model.seeds import MOVES_FOLLOWED, Seed, SiteSeeds
from feedspider.model.sites import Tenant
from feedspider.model.views import CrawlView
from feedspider.store.connection import Store, chunks
from feedspider.store.records import Records
from feedspider.store.seeds import Seeds
from feedspider.store.sites import Sites
from feedspider.web.places import lineage, place_of
from feedspider.web.tenants import WHOLE_HOST, path_of


def plant(store: Store, seeds: Sequence[Seed], view: CrawlView | None = None) -> None:
    """A scoped `view` takes them into its scope."""
    planted: list[Seed] = []
    for _ in range(1 + MOVES_FOLLOWED):
        planted += seeds
        seeds = [heir for chunk in chunks(seeds, 200) for heir in _plant_some(store, chunk, view)]
    covering = {seed.site for seed in planted if not seed.hub}
    domains = {place_of(seed.url).domain for seed in planted if not seed.hub}
    sites = Sites(store)
    for chunk in chunks(domains, 500):
        known = [site for domain in sites.domains(chunk).values() for site in domain.sites]
        sites.offer_again(site for site in known if not covering.isdisjoint(lineage(site)[1:]))
    relabel(store, (feed for _, feed in Records(store).of_domains(domains)))


def _plant_some(store: Store, seeds: list[Seed], view: CrawlView | None) -> list[Seed]:
    """A site that was seen to redirect is not asked again, so this returns its seed, carried to where it leads."""
    sites, now = [seed.site for seed in seeds], int(time.time())
    states = Sites(store).states(sites)
    if spent := {site for site, state in zip(sites, states, strict=True) if needs_a_new_visit(state, view)}:
        Sites(store).forget(spent)
        states = Sites(store).states(sites)
    Seeds(store).write([planting_of(seed, state, now) for seed, state in zip(seeds, states, strict=True)], view)
    tenants = Seeds(store).tenants(list({seed.site for seed in seeds if seed.folder != WHOLE_HOST}))
    targets = [
        state.moved_to if seed.folder == WHOLE_HOST else tenants[seed.site].get(seed.folder, Tenant()).moved_to
        for seed, state in zip(seeds, states, strict=True)
    ]
    return [
        replace(seed, url=target, bare=False, inherited=True)
        for seed, target in zip(seeds, targets, strict=True)
        if target and not seed.hub
    ]


def plant_heir(store: Store, url: str, target: str, context: Context) -> None:
    """The seed at `url` redirects to another site or folder, which takes its place."""
    site = place_of(url).site
    organization = organization_at(Seeds(store).of([site]).get(site, SiteSeeds()), path_of(url))
    plant(store, [Seed(target, organization, context.seed_groups or frozenset(), inherited=True)], context.view)
