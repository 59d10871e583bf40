"""What became of each site."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from feedspider.decide.verdicts import SiteRecord, SiteRow, outcome_of
from feedspider.model.feeds import Listing
from feedspider.store.catalogue import Catalogue
from feedspider.store.connection import Store, chunks, pairs
from feedspider.store.seeds import MOVES_FOLLOWED, organization_in, seed_records
from feedspider.web.places import lineage, place_of, place_of_site


@dataclass
class _Domain:
    sites: dict[str, SiteRecord] = field(default_factory=dict)
    seeds: dict[str, dict[str, str]] = field(default_factory=dict)
    # Under each site, its own and those of its subdomains.
    below: dict[str, list[SiteRecord]] = field(default_factory=lambda: defaultdict(list))
    feeds_below: dict[str, dict[str, Listing]] = field(default_factory=lambda: defaultdict(dict))
    dropped: bool = False


class Sites:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix = store, store.prefix

    def rows(self, sites: Iterable[str], with_subdomains: bool = False) -> Iterator[SiteRow]:
        """A seed's row covers its subdomains, and the site that it redirects to."""
        by_domain = defaultdict(list)
        for site in dict.fromkeys(sites):
            by_domain[place_of_site(site).domain].append(site)
        for chunk in chunks(by_domain, 200):
            for name, domain in self._load(chunk).items():
                yield from (self._row(site, name, domain, with_subdomains) for site in by_domain[name])

    def all(self) -> Iterator[SiteRow]:
        """Every site on record, in no order. One may come twice if others are writing."""
        start = self._prefix + "domain:"
        for keys in self._store.scan("SCAN", match=start + "*", count=3000):
            for name, domain in self._load([key.decode().removeprefix(start) for key in keys]).items():
                yield from (self._row(site, name, domain, False) for site in domain.sites)

    def _load(self, names: list[str]) -> dict[str, _Domain]:
        domains = {name: _Domain() for name in names}
        members = self._store.batch([("HKEYS", f"{self._prefix}domain:{name}") for name in names])
        sites = []
        for name, keys in zip(names, members, strict=True):
            domains[name].dropped = b"#dropped" in keys
            sites += [(name, key.decode()) for key in keys if not key.startswith(b"#")]
        for chunk in chunks(sites, 1000):
            commands = [(verb, f"{self._prefix}{kind}:{site}") for _, site in chunk for verb, kind in _PER_SITE]
            replies = iter(self._store.batch(commands))
            seeds = seed_records(self._store, (site for _, site in chunk))
            for name, site in chunk:
                domain = domains[name]
                domain.sites[site] = record = SiteRecord(site, pairs(next(replies)), next(replies))
                if site in seeds:
                    domain.seeds[site] = seeds[site]
                for above in lineage(site, name):
                    domain.below[above].append(record)
        for name, feed in Catalogue(self._store).of_domains(names):
            for site in feed.sites:
                for above in lineage(site, name) if place_of_site(site).domain == name else ():
                    domains[name].feeds_below[above][feed.id] = feed
        return domains

    def _row(self, site: str, name: str, domain: _Domain, with_subdomains: bool, moves: int = 0) -> SiteRow:
        record = domain.sites.get(site) or SiteRecord(site, {}, 0)
        covering = [domain.seeds[each] for each in lineage(site, name) if each in domain.seeds]
        wide = with_subdomains or site in domain.seeds
        feeds = [feed for feed in domain.feeds_below[site].values() if wide or site in feed.sites]
        others = [each for each in domain.below[site] if each is not record] if wide else []
        row = outcome_of(record, others, feeds, more_subdomains=wide and domain.dropped)
        if (target := record.facts.get("moved")) and not record.count("read") and moves < MOVES_FOLLOWED:
            place = place_of(target)
            there = domain if place.domain == name else self._load([place.domain])[place.domain]
            row = row.by_way_of(target, self._row(place.site, place.domain, there, wide, moves + 1))
        row.is_seed, row.queued = site in domain.seeds, record.queued
        row.organization = next(filter(None, (organization_in(seed, ["/"]) for seed in covering)), "")
        row.groups = place_of_site(site).mask
        for seed in covering:
            row.groups |= int(seed["groups"])
        return row


_PER_SITE = (("HGETALL", "site"), ("ZCARD", "q"))
