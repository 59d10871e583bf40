"""What became of each site."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from feedspider.decide.credit import organization_at, paths_of
from feedspider.decide.verdicts import by_way_of, summary_of, summary_of_tenant
from feedspider.model.feeds import Listing
from feedspider.model.rows import Row, SiteSummary, Verdict, site_row
from feedspider.model.seeds import MOVES_FOLLOWED, Seed, SiteSeeds
from feedspider.model.sites import SiteRecord, Tenant
from feedspider.queries.selection import FeedFilter
from feedspider.store.connection import Store, chunks
from feedspider.store.records import Records
from feedspider.store.seeds import Seeds
from feedspider.store.sites import Sites
from feedspider.terminal import say
from feedspider.web.places import lineage, place_of, place_of_site
from feedspider.web.tenants import WHOLE_HOST, folder_of


@dataclass
class _Domain:
    has_more_sites: bool
    sites: dict[str, SiteRecord] = field(default_factory=dict)
    seeds: dict[str, SiteSeeds] = field(default_factory=dict)
    tenants: dict[str, dict[str, Tenant]] = field(default_factory=dict)
    # Under each site, its own and those of its subdomains.
    below: dict[str, list[SiteRecord]] = field(default_factory=lambda: defaultdict(list))
    feeds_below: dict[str, dict[str, Listing]] = field(default_factory=lambda: defaultdict(dict))
    paths: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # by site and feed, once asked for

    def add_site(self, record: SiteRecord) -> None:
        self.sites[record.site] = record
        for above in lineage(record.site):
            self.below[above].append(record)

    def add_feed(self, feed: Listing, own_name: str) -> None:
        for site in feed.sites:
            for above in lineage(site) if place_of_site(site).domain == own_name else ():
                self.feeds_below[above][feed.id] = feed

    def feeds_in(self, site: str, folders: Iterable[str]) -> dict[str, Listing]:
        feeds, starts = self.feeds_below[site], tuple(folders)
        if site not in self.paths:
            self.paths[site] = {feed.id: paths_of(feed, site) for feed in feeds.values()}
        return {
            each: feeds[each] for each, paths in self.paths[site].items() if any(p.startswith(starts) for p in paths)
        }


class Summaries:
    """A seed's summary covers its subdomains, and the site that it redirects to."""

    def __init__(self, store: Store) -> None:
        self._store, self._sites = store, Sites(store)

    def of(self, sites: Iterable[str], with_subdomains: bool = False) -> Iterator[SiteSummary]:
        by_domain = defaultdict(list)
        for site in dict.fromkeys(sites):
            by_domain[place_of_site(site).domain].append(site)
        for chunk in chunks(by_domain, 200):
            for name, domain in self._load(chunk).items():
                yield from (self._summary(site, domain, with_subdomains) for site in by_domain[name])

    def of_seeds(self, seeds: Iterable[Seed]) -> Iterator[SiteSummary]:
        """One for each name and folder. An address with no name, and alone on its host, is just a link into that."""
        by_domain: dict[str, dict[tuple[str, str, str], str]] = defaultdict(dict)
        for seed in seeds:
            by_domain[place_of(seed.url).domain][seed.site, seed.folder, seed.organization] = seed.url
        for chunk in chunks(by_domain, 200):
            for name, domain in self._load(chunk).items():
                neighbours = Counter(site for site, _ in {row[:2] for row in by_domain[name]})
                for (site, folder, organization), url in by_domain[name].items():
                    is_tenant = bool(organization) or neighbours[site] > 1
                    summary = self._at(site, folder, domain, is_tenant)
                    yield replace(summary, organization=organization or summary.organization, is_seed=True, start=url)

    def all(self) -> Iterator[SiteSummary]:
        """Every site on record, in no order. One may come twice if others are writing."""
        for names in self._sites.domain_names():
            for domain in self._load(names).values():
                yield from (self._summary(site, domain, False) for site in domain.sites)

    def _load(self, names: list[str]) -> dict[str, _Domain]:
        stored = self._sites.domains(names)
        domains = {name: _Domain(each.has_more) for name, each in stored.items()}
        domain_of = {site: domains[name] for name, each in stored.items() for site in each.sites}
        for record in self._sites.records(domain_of):
            domain_of[record.site].add_site(record)
        self._load_seeds(domain_of)
        for name, feed in Records(self._store).of_domains(names):
            domains[name].add_feed(feed, name)
        return domains

    def _load_seeds(self, domain_of: dict[str, _Domain]) -> None:
        for site, seeds in Seeds(self._store).of(domain_of).items():
            domain_of[site].seeds[site] = seeds
        shared = [site for site, domain in domain_of.items() if domain.sites[site].state.tenants]
        for site, tenants in Seeds(self._store).tenants(shared).items():
            domain_of[site].tenants[site] = tenants

    def _summary(self, site: str, domain: _Domain, with_subdomains: bool, moves: int = 0) -> SiteSummary:
        record = domain.sites.get(site) or SiteRecord(site)
        is_wide = with_subdomains or site in domain.seeds
        feeds = [feed for feed in domain.feeds_below[site].values() if is_wide or site in feed.sites]
        subdomains = [each for each in domain.below[site] if each is not record] if is_wide else []
        summary = summary_of(record, subdomains, feeds, is_wide and domain.has_more_sites)
        if not record.state.pages_read:
            summary = self._followed(summary, record.state.moved_to, is_wide, moves)
        return self._labelled(summary, site, WHOLE_HOST, domain)

    def _at(self, site: str, folder: str, domain: _Domain, is_tenant: bool, moves: int = 0) -> SiteSummary:
        tenant = domain.tenants.get(site, {}).get(folder, Tenant())
        if folder == WHOLE_HOST or not (is_tenant or tenant.moved_to):
            return self._summary(site, domain, True, moves)
        own = domain.feeds_in(site, [folder])
        taken = own | domain.feeds_in(site, domain.seeds.get(site, SiteSeeds()).claims.keys() - {WHOLE_HOST})
        summary = summary_of_tenant(domain.sites.get(site) or SiteRecord(site), folder, tenant, list(own.values()))
        summary = replace(summary, beyond=tuple(f for f in domain.feeds_below[site].values() if f.id not in taken))
        return self._labelled(self._followed(summary, tenant.moved_to, True, moves), site, folder, domain)

    def _followed(self, summary: SiteSummary, target: str, is_wide: bool, moves: int) -> SiteSummary:
        if not target or moves >= MOVES_FOLLOWED:
            return summary
        place, folder = place_of(target), folder_of(target)
        there = self._load([place.domain])[place.domain]
        if not is_wide:
            return by_way_of(summary, target, self._summary(place.site, there, False, moves + 1))
        is_named = folder in there.seeds.get(place.site, SiteSeeds()).claims
        return by_way_of(summary, target, self._at(place.site, folder, there, is_named, moves + 1))

    def _labelled(self, summary: SiteSummary, site: str, folder: str, domain: _Domain) -> SiteSummary:
        groups = self._store.groups.now
        covering = [domain.seeds[each] for each in lineage(site) if each in domain.seeds]
        names = groups.at(place_of_site(site), "/").union(*(seeds.groups for seeds in covering))
        organization = next(filter(None, (organization_at(seeds, folder) for seeds in covering)), "")
        return replace(summary, groups=groups.ordered(names), organization=organization, is_seed=site in domain.seeds)


def listed_sites(store: Store, site_lists: list[str], column: str) -> Iterator[SiteSummary]:
    """One for each row of a user's lists, under the row's own name."""
    from feedspider.read.lists.columns import Purpose  # slow to import, and seldom needed
    from feedspider.read.lists.reading import read_arguments
    from feedspider.read.lists.rows import BadRow

    rejected: list[BadRow] = []
    rows = read_arguments(site_lists, Purpose.SITES, say, column, rejected=rejected)
    yield from Summaries(store).of_seeds(Seed(row.url, row.name) for row in rows)
    yield from (SiteSummary(bad.cell, Verdict.NO_ADDRESS, bad.where, organization=bad.name) for bad in rejected)


def site_rows(
    store: Store, wanted: FeedFilter, site_lists: list[str], column: str, left_out: Counter[str]
) -> Iterator[Row]:
    for site in listed_sites(store, site_lists, column) if site_lists else Summaries(store).all():
        if not wanted.takes_owner(site.groups, site.organization):
            continue
        if site.outcome is Verdict.NOT_VISITED and not (site.is_seed or wanted.everything):
            left_out["linked but not visited"] += 1
        else:
            yield site_row(site)
