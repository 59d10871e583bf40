"""The feeds that `find` gives: those that were known, then each new one as it is found."""

from collections.abc import Sequence

from feedspider.decide.credit import covering_sites
from feedspider.model.feeds import Listing
from feedspider.model.rows import SiteSummary
from feedspider.model.seeds import Seed
from feedspider.queries.sites import Summaries
from feedspider.store.connection import Store
from feedspider.store.records import Records
from feedspider.terminal import result
from feedspider.web.places import place_of


class Findings:
    def __init__(self, store: Store, seeds: Sequence[Seed], prints: bool) -> None:
        self._store, self._seeds, self.prints = store, seeds, prints
        self._printed: set[str] = set()
        known = list(Summaries(store).of_seeds(seeds)) if prints else []
        self._scope = {*(seed.site for seed in seeds), *(place_of(url).site for site in known for url in site.moved_to)}
        self._print(_listed(known))

    def _print(self, feeds: Sequence[Listing]) -> None:
        for feed in feeds:
            if self.prints and feed.id not in self._printed:
                self._printed.add(feed.id)
                result(feed.url)

    def note_new(self, feed_id: str) -> None:
        feed = Records(self._store).listing(feed_id) if self.prints else None
        if feed and self._scope.intersection(
            covering_sites(feed)
        ):  # a stranger's feed in a sidebar is not these sites'
            self._print([feed])

    def final(self) -> tuple[list[SiteSummary], list[Listing]]:
        sites = list(Summaries(self._store).of_seeds(self._seeds))
        feeds = _listed(sites)
        self._print(feeds)
        return sites, feeds


def _listed(sites: Sequence[SiteSummary]) -> list[Listing]:
    return list({feed.id: feed for site in sites for feed in site.reached if feed.is_listed}.values())
