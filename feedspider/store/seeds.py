"""Seeds in the store."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from feedspider.decide.planting import Planting
from feedspider.model.finds import Link
from feedspider.model.seeds import Claim, SiteSeeds
from feedspider.model.sites import Tenant
from feedspider.model.views import CrawlView
from feedspider.read.pages.scoring import START
from feedspider.store.connection import Store, pairs
from feedspider.store.frontier import limits_of
from feedspider.store.queues import link_entries
from feedspider.store.states import change_between, json_text, site_entry
from feedspider.web.places import place_of
from feedspider.web.tenants import WHOLE_HOST
from feedspider.web.urls import split

_decode_claim = msgspec.json.Decoder(Claim).decode
_decode_tenant = msgspec.json.Decoder(Tenant).decode


class Seeds:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, sites: Iterable[str]) -> dict[str, SiteSeeds]:
        """For each of the sites that has any."""
        sites = list(dict.fromkeys(sites))
        found = {}
        for site, flat in zip(
            sites, self._store.batch([("HGETALL", f"{self._store.prefix}seeds:{s}") for s in sites]), strict=True
        ):
            if fields := pairs(flat):
                groups = self._store.groups.now.names_of(int(fields.pop("groups")))
                found[site] = SiteSeeds(groups, {folder: _decode_claim(claim) for folder, claim in fields.items()})
        return found

    def tenants(self, sites: Sequence[str]) -> dict[str, dict[str, Tenant]]:
        """For each site, by folder."""
        stored = self._store.batch([("HGETALL", f"{self._store.prefix}tenants:{site}") for site in sites])
        return {
            site: {folder: _decode_tenant(text) for folder, text in pairs(flat).items()}
            for site, flat in zip(sites, stored, strict=True)
        }

    def folders(self, site: str) -> set[str]:
        return {*self.tenants([site])[site], *self.of([site]).get(site, SiteSeeds()).claims}

    def starts(self, site: str) -> list[str]:
        """The addresses of its seeds, but for its front page."""
        return sorted(url.decode() for url in self._store.call("SMEMBERS", f"{self._store.prefix}starts:{site}"))

    def not_visited_since(self, moment: float, skipped: int) -> list[str]:
        sites = self._store.call("ZRANGEBYSCORE", self._store.prefix + "revisits", 0, moment, "LIMIT", skipped, 200)
        return [site.decode() for site in sites]

    def note_visit(self, site: str, moment: float) -> bool:
        """False if another worker has noted as much already."""
        return bool(self._store.call("ZADD", self._store.prefix + "revisits", "GT", "CH", int(moment), site))

    def write(self, plantings: Sequence[Planting], view: CrawlView | None) -> None:
        request: dict[str, Any] = {"seeds": list(map(self._entry, plantings)), "limits": limits_of(self._store)}
        if view and view.scoped:
            request["scope"] = view.id
        self._store.run("seed", msgspec.json.encode(request))

    def _entry(self, planting: Planting) -> dict[str, Any]:
        seed, groups = planting.seed, self._store.groups.now
        if planting.is_queued:
            (site,) = link_entries([Link(seed.url, START, groups=seed.groups, forced=True)], groups, kept=1)
        else:
            site = site_entry(place_of(seed.url), split(seed.url)[0], forced=True)
        entry = {
            "site": site,
            "change": change_between(planting.before, planting.after),
            "begins_round": planting.begins_round,
        }
        if planting.is_tried_at_once:
            entry |= {"wakes": True, "forgiven": [planting.after.origin, *planting.after.untried_origins]}
        if not seed.hub:
            entry["mask"] = groups.mask_of(seed.groups)
        if split(seed.url)[1] != "/":
            entry["start"] = seed.url
        if not seed.hub and seed.folder != WHOLE_HOST:
            entry |= {"tenant": seed.folder, "counts": planting.raises_cap}
        if seed.organization and not seed.hub:
            claim = json_text(Claim(seed.organization, seed.inherited))
            entry |= {"folder": seed.folder, "claim": claim, "yields": planting.name_yields}
        return entry
