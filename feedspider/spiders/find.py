"""The spider behind `find`."""

from collections.abc import Callable, Sequence
from typing import Any

from scrapy import signals

from feedspider.actions import substitutes
from feedspider.config import checked, count
from feedspider.model.rows import SiteSummary
from feedspider.model.seeds import Seed
from feedspider.model.views import CrawlView
from feedspider.queries.sites import Summaries
from feedspider.spiders.crawl import CrawlingSpider


def view_of_find(max_pages: str | None, thorough: bool) -> CrawlView:
    caps = {} if max_pages is None else {"max_pages": checked("--max-pages", max_pages, count)}
    return CrawlView(scoped=True, thorough=thorough, **caps)


class FindSpider(CrawlingSpider):
    """Just the given sites and their subdomains. It has no name in the class, so `scrapy list` leaves it out."""

    def __init__(
        self, seeds: Sequence[Seed], view: CrawlView, on_feed: Callable[[str], None], with_substitutes: bool
    ) -> None:
        """`on_feed` gets the id of each new feed."""
        super().__init__("find")
        self._seeds, self._view, self._on_feed = seeds, view, on_feed
        self._last_steps = [self._scout, self._follow] if with_substitutes else []

    def prepare(self) -> None:
        self.open_views([self._view], self._seeds)
        self.crawler.signals.connect(self._found, signals.item_scraped)

    def may_end(self) -> bool:
        if not self._last_steps:
            return True
        self._last_steps.pop(0)()
        return False

    def _feedless(self) -> list[tuple[str, SiteSummary]]:
        """Each with the address at which its crawl began. A site that is followed already is not among them."""
        sites = Summaries(self.run.store).of_seeds(self._seeds)
        return [
            (site.moved_to[-1] if site.moved_to else site.start, site)
            for site in sites
            if not any(feed.is_listed or (feed.is_substitute and feed.url == site.substitute) for feed in site.feeds)
        ]

    def _scout(self) -> None:
        substitutes.scout(self.run.store, [start for start, _ in self._feedless()])

    def _follow(self) -> None:
        for start, site in self._feedless():
            if site.substitute:
                substitutes.follow(self.run.store, start, site.substitute)

    def _found(self, item: Any) -> None:
        try:
            if isinstance(item, dict) and "id" in item:  # a user's pipeline may have made something else of it
                self._on_feed(item["id"])
        except BrokenPipeError as error:  # the reader has had enough
            self.run.error = error

    def tend(self, last: bool = False) -> None:
        super().tend(last)
        if self.run.error and not last:
            raise self.run.error
