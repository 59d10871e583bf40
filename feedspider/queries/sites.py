"""What became of each site."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from feedspider.decide.credit import organization_in
from feedspider.decide.verdicts import by_way_of, summary_of
from feedspider.model.feeds import Listing
from feedspider.model.rows import Row, SiteSummary, Verdict, site_row
from feedspider.model.seeds import MOVES_FOLLOWED, SiteSeeds
from feedspider.model.sites import SiteRecord
from feedspider.queries.selection import FeedFilter
from feedspider.store.connection import Store, chunks
from feedspider.store.records import Records
from feedspider.store.seeds import Seeds
from feedspider.store.sites import Sites
from feedspider.terminal import say
from feedspider.web.places import lineage, place_of, place_of_site


@dataclass
class _Domain:
    has_more_sites: bool
    sites: dict[str, SiteRecord] = field(default_factory=dict)
    seeds: dict[str, SiteSeeds] = field(default_factory=dict)
    # Under each site, its own and those of its subdomains.
    below: dict[str, list[SiteRecord]] = field(default_factory=lambda: defaultdict(list))
    feeds_below: dict[str, dict[str, Listing]] = field(default_factory=lambda: defaultdict(dict))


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
            domain = domain_of[record.site]
            domain.sites[record.site] = record
            for above in lineage(record.site):
                domain.below[above].append(record)
        for site, seeds in Seeds(self._store).of(domain_of).items():
            domain_of[site].seeds[site] = seeds
        for name, feed in Records(self._store).of_domains(names):
            own_sites = [site for site in feed.sites if place_of_site(site).domain == name]
            for above in {above for site in own_sites for above in lineage(site)}:
                domains[name].feeds_below[above][feed.id] = feed
        return domains

    def _summary(self, site: str, domain: _Domain, with_subdomains: bool, moves: int = 0) -> SiteSummary:
        record = domain.sites.get(site) or SiteRecord(site)
        is_wide = with_subdomains or site in domain.seeds
        feeds = [feed for feed in domain.feeds_below[site].values() if is_wide or site in feed.sites]
        subdomains = [each for each in domain.below[site] if each is not record] if is_wide else []
        summary = summary_of(record, subdomains, feeds, is_wide and domain.has_more_sites)
        if (target := record.state.moved_to) and not record.state.pages_read and moves < MOVES_FOLLOWED:
            place = place_of(target)
            there = self._load([place.domain])[place.domain]
            summary = by_way_of(summary, target, self._summary(place.site, there, is_wide, moves + 1))
        return self._labelled(summary, domain)

    def _labelled(self, summary: SiteSummary, domain: _Domain) -> SiteSummary:
        groups = self._store.groups.now
        covering = [domain.seeds[each] for each in lineage(summary.site) if each in domain.seeds]
        names = groups.at(place_of_site(summary.site), "/").union(*(seeds.groups for seeds in covering))
        organization = next(filter(None, (organization_in(seeds, ["/"]) for seeds in covering)), "")
        return replace(
            summary, groups=groups.ordered(names), organization=organization, is_seed=summary.site in domain.seeds
        )


def listed_sites(store: Store, site_lists: list[str], column: str) -> Iterator[SiteSummary]:
    """One for each row of a user's lists, under the row's own name."""
    from feedspider.read.lists.columns import Purpose  # slow to import, and seldom needed
    from feedspider.read.lists.reading import read_arguments
    from feedspider.read.lists.rows import BadRow

    rejected: list[BadRow] = []
    names = defaultdict(set)
    for row in read_arguments(site_lists, Purpose.SITES, say, column, rejected=rejected):
        names[place_of(row.url).site].add(row.name)
    for summary in Summaries(store).of(names, with_subdomains=True):
        yield from (
            replace(summary, organization=name or summary.organization, is_seed=True) for name in names[summary.site]
        )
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
