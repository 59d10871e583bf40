"""The sites on record, by domain."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from feedspider.model.groups import Group
from feedspider.model.sites import SiteRecord, SiteState
from feedspider.store.connection import Store, chunks, pairs
from feedspider.store.queues import page_of
from feedspider.store.states import site_entry, state_from
from feedspider.web.places import place_of_site

# The fields of a domain's hash that are not sites. No site has a space in its name.
_PAGES_READ, _SITES_DROPPED = "pages read", "sites dropped"
_KEYS_OF_A_CRAWL = (
    *("queue:links *", "queue:jobs *", "queue:guesses *", "queue:retries *", "queues:*", "refusals:*", "passed:*"),
    *("visit:*", "domain:*", "done:*", "round:*", "tenants:*", "wait:*", "robots:*", "robots-failure:*"),
)


class Domain(NamedTuple):
    sites: list[str]
    has_more: bool  # than are kept


class Sites:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix = store, store.prefix

    def states(self, sites: Sequence[str]) -> list[SiteState]:
        return [
            state_from(flat) for flat in self._store.batch([("HGETALL", f"{self._prefix}visit:{s}") for s in sites])
        ]

    def records(self, sites: Iterable[str]) -> Iterator[SiteRecord]:
        for chunk in chunks(sites, 1000):
            links = self._store.batch([("ZCARD", f"{self._prefix}queue:links {site}") for site in chunk])
            jobs = self._store.batch([("EXISTS", f"{self._prefix}queues:{site}") for site in chunk])
            yield from map(SiteRecord, chunk, self.states(chunk), links, map(bool, jobs))

    def domains(self, names: Sequence[str]) -> dict[str, Domain]:
        found = {}
        for name, keys in zip(
            names, self._store.batch([("HKEYS", f"{self._prefix}domain:{n}") for n in names]), strict=True
        ):
            fields = [key.decode() for key in keys]
            sites = [field for field in fields if field not in (_PAGES_READ, _SITES_DROPPED)]
            found[name] = Domain(sites, has_more=_SITES_DROPPED in fields)
        return found

    def domain_names(self) -> Iterator[list[str]]:
        """In batches and in no order. One may come twice if others are writing."""
        start = self._prefix + "domain:"
        for keys in self._store.scan("SCAN", match=start + "*", count=3000):
            yield [key.decode().removeprefix(start) for key in keys]

    def offer_again(self, sites: Iterable[str]) -> None:
        """Have every view look at these sites anew."""
        for chunk in chunks(sites, 1000):
            self._store.run("touch", *chunk)

    def label_links(self, sites: Sequence[str], group: Group) -> None:
        """Put those of the sites' queued links that are in a new group into it."""
        groups, entries = self._store.groups.now, []
        queues = self._store.batch([("ZRANGE", f"{self._prefix}queue:links {s}", 0, -1, "WITHSCORES") for s in sites])
        for site, state, queued in zip(sites, self.states(sites), queues, strict=True):
            pages = {
                member: page_of(state.origin, member, int(score), groups) for member, score in pairs(queued).items()
            }
            if members := [member for member, page in pages.items() if group.name in groups.of(page.url)][:3000]:
                scores = [groups.bits[group.name]] * len(members)
                entries.append(
                    site_entry(place_of_site(site), state.origin, True) | {"members": members, "scores": scores}
                )
        if entries:
            self._store.run("regroup", msgspec.json.encode(entries))

    def forget(self, sites: Iterable[str]) -> None:
        for chunk in chunks(sites, 100):
            self._store.run("forget", msgspec.json.encode([(site, place_of_site(site).domain) for site in chunk]))

    def forget_all(self) -> None:
        """The catalogue, the seeds' names and groups, and the poller's work stay."""
        for pattern in _KEYS_OF_A_CRAWL:
            self._store.delete_matching(pattern)
        keys = (self._prefix + name for name in ("changed", "queued", "unanswered", "leftovers", "revisits"))
        self._store.batch([("UNLINK", *keys), ("HDEL", self._prefix + "meta", "links")])
