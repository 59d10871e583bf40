"""The spider behind `add`."""

from collections.abc import Sequence

from feedspider.engine.messages import LeasedResponse
from feedspider.model.finds import Way
from feedspider.output.terminal import plural
from feedspider.pipelines.item import CandidateItem
from feedspider.read.lists.rows import Row
from feedspider.spiders.base import FrontierSpider
from feedspider.web.replies import Reply
from feedspider.work import ADD, Job, Kind, NewJob, View


class AddSpider(FrontierSpider):
    """Verifies feeds that are given by hand. It has no name in the class, so `scrapy list` leaves it out."""

    def __init__(self, rows: Sequence[Row], tier: str) -> None:
        super().__init__("add")
        self._rows, self._tier = rows, tier
        self.failed: dict[str, Reply] = {}  # by the address that was given

    def prepare(self) -> None:
        self.run.views = [View(ADD, rank=2)]
        jobs = (
            Job(
                Kind.CANDIDATE,
                row.url,
                found_by=Way.HAND,
                tier=self._tier,
                fallback="http" + row.url[5:] if row.bare else "",
            )
            for row in self._rows
        )
        self.run.frontier.enqueue(NewJob(job, ADD) for job in jobs)

    async def parse(self, response: LeasedResponse) -> list[CandidateItem]:  # type: ignore[override]
        found, job = await super().parse(response), response.ack.lease.job
        self.failed.pop((job.via or [job.url])[0], None)
        if response.reply.failure:
            self._note(response)
        return found

    def _item_done(self, response: LeasedResponse) -> None:
        if response.reply.failure:
            self._note(response)
        super()._item_done(response)

    def _note(self, response: LeasedResponse) -> None:
        job, reply = response.ack.lease.job, response.reply
        self.failed[(job.via or [job.url])[0]] = Reply(reply.url, reply.status, failure=reply.failure)

    def progress(self, queue: int, rate: float) -> str:
        return f"{plural(self.run.totals['feeds'], 'new feed')} of {len(self._rows):,} given | {rate:.0f} requests/s"
