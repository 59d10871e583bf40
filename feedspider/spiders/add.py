"""The spider behind `add`."""

from collections.abc import Sequence

from feedspider.engine.crawling import candidate_failed
from feedspider.model.answers import Failed
from feedspider.model.finds import Way
from feedspider.model.jobs import Duty, NewJob, Verify
from feedspider.model.views import DutyView
from feedspider.read.lists.rows import Row
from feedspider.spiders.base import FrontierSpider
from feedspider.terminal import plural


def over_http(url: str) -> str:
    return "http:" + url.partition(":")[2]


class AddSpider(FrontierSpider):
    """Verifies feeds that are given by hand. It has no name in the class, so `scrapy list` leaves it out."""

    def __init__(self, rows: Sequence[Row], tier: str, as_page: bool) -> None:
        super().__init__("add")
        self._rows, self._tier, self._as_page = rows, tier, as_page
        self.failures: dict[str, Failed] = {}  # the last one, by the address that was tried

    def prepare(self) -> None:
        self.crawler.signals.connect(self._note, candidate_failed)
        self.run.views = [DutyView(Duty.ADD, rank=2)]
        self.run.frontier.enqueue(NewJob(self._job_for(row), duty=Duty.ADD) for row in self._rows)

    def _job_for(self, row: Row) -> Verify:
        fallbacks = (over_http(row.url),) if row.bare else ()
        return Verify(url=row.url, way=Way.HAND, tier=self._tier, fallbacks=fallbacks, as_page=self._as_page)

    def _note(self, job: Verify, failed: Failed) -> None:
        self.failures[job.first_url] = failed

    def progress(self, queue: int, rate: float) -> str:
        return (
            f"{plural(self.run.tally.totals['feeds'], 'new feed')} of {len(self._rows):,} given | {rate:.0f} requests/s"
        )
