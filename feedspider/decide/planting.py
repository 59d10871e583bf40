"""What a seed does to its site."""

from typing import NamedTuple

from msgspec.structs import replace

from feedspider.decide.origins import other_origins
from feedspider.model.seeds import Seed
from feedspider.model.sites import SiteState
from feedspider.web.tenants import path_of
from feedspider.web.urls import split

HUB_ROUND_SECONDS = 86400


class Planting(NamedTuple):
    seed: Seed
    before: SiteState
    after: SiteState
    is_queued: bool = True  # its address
    is_tried_at_once: bool = False  # whatever back-off the site is in
    begins_round: bool = False

    @property
    def raises_cap(self) -> bool:
        """Of a new tenant. Redirects do not, or a chain of them would raise it for ever."""
        return not self.seed.inherited or not self.before.tenants

    @property
    def name_yields(self) -> bool:
        """To a name that its folder has already. A deep link must not rename its site."""
        return self.seed.inherited or path_of(self.seed.url) != self.seed.folder


def planting_of(seed: Seed, site: SiteState, now: int) -> Planting:
    origin, path = split(seed.url)
    after = site if site.origin else replace(site, origin=origin)
    is_tried_at_once = not seed.inherited and not site.pages_read  # the user asks for it
    if is_tried_at_once:
        after = replace(
            after, origin=origin, untried_origins=other_origins(seed), tried_origins=(), failures_in_a_row=0
        )
    if not seed.hub:
        return Planting(seed, site, after, is_tried_at_once=is_tried_at_once)
    is_due = site.hub_due <= now
    if is_due:
        after = replace(after, hub_listing=path, hub_due=now + HUB_ROUND_SECONDS, pages=0, redirects=0, stop=None)
    return Planting(seed, site, after, is_queued=is_due, is_tried_at_once=is_tried_at_once, begins_round=is_due)
