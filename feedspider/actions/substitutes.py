"""The two last steps of `find --substitutes`, for the sites that have proved to have no feed."""

from collections.abc import Sequence

from feedspider.decide import substitutes
from feedspider.model.jobs import NewJob
from feedspider.store.connection import Store
from feedspider.store.frontier import Frontier
from feedspider.store.sites import Sites
from feedspider.web.places import place_of


def scout(store: Store, starts: Sequence[str]) -> None:
    sites = [place_of(url).site for url in starts]
    for url, site, state in zip(starts, sites, Sites(store).states(sites), strict=True):
        if state.pages_read:
            Frontier(store).enqueue_for(site, substitutes.last_scouts(url, state))


def follow(store: Store, start: str, substitute: str) -> None:
    Frontier(store).enqueue_for(place_of(start).site, [NewJob(substitutes.following(substitute, start))])
