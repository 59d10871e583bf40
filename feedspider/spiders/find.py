"""The spider behind `find`."""

from collections.abc import Callable, Sequence
from typing import Any

from scrapy import signals

from feedspider.read.lists.seeds import Seed
from feedspider.spiders.group import CrawlingSpider
from feedspider.work import View


class FindSpider(CrawlingSpider):
    """Just the given sites and their subdomains. It has no name in the class, so `scrapy list` leaves it out."""

    def __init__(self, seeds: Sequence[Seed], view: View, on_feed: Callable[[dict[str, Any]], None]) -> None:
        super().__init__("find")
        self._seeds, self._view, self._on_feed = seeds, view, on_feed

    def prepare(self) -> None:
        self.open_views([self._view], self._seeds)
        self.crawler.signals.connect(self._found, signals.item_scraped)

    def _found(self, item: dict[str, Any]) -> None:
        try:
            self._on_feed(item)
        except BrokenPipeError as error:  # the reader has had enough
            self.run.error = error

    def tend(self, last: bool = False) -> None:
        super().tend(last)
        if self.run.error and not last:
            raise self.run.error
