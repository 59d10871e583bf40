"""The base of the spiders that work on the frontier: it passes each answer to the step for its kind of job."""

from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure as Caught

from feedspider.decide import before, habits
from feedspider.engine import stack
from feedspider.engine.answers import reply_after_error
from feedspider.engine.crawling import Crawling
from feedspider.engine.handler import reply_of
from feedspider.engine.requests import request_for
from feedspider.engine.run import Run, run_of
from feedspider.engine.turns import TURN, Turn
from feedspider.errors import StoreDown
from feedspider.model.answers import Failed
from feedspider.model.failures import POSTPONED
from feedspider.model.jobs import Compare, Page, Recheck, Scout, Search, Verify
from feedspider.model.outcomes import Fate, Outcome
from feedspider.model.replies import Reply
from feedspider.pipelines.item import CandidateItem
from feedspider.read.pages.page import read_page
from feedspider.web.urls import absolute


class FrontierSpider(Spider):
    run: Run
    crawling: Crawling
    reason = "shutdown"  # why it closed, in Scrapy's words
    ends = True  # when nothing is left to do
    serves_views_in_turn = False  # if not, they are in order of priority

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        stack.install(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.run = run_of(crawler)
        spider.crawling = Crawling(spider.run, crawler.signals)
        for signal in (signals.item_error, signals.spider_error):
            crawler.signals.connect(spider._went_wrong, signal)
        return spider

    @classmethod
    def handles_request(cls, request: Request) -> bool:
        return False  # Scrapy would take the name "org" for a domain, and give `fetch` that spider

    async def start(self) -> AsyncIterator[Any]:
        self.run.begun.set()  # the frontier supplies every request
        return
        yield

    def closed(self, reason: str) -> None:
        self.reason = reason
        if self.run.error and not self.run.error_is_shown:
            self.logger.error("%s", self.run.error)

    # For the scheduler

    def prepare(self) -> None:
        """Choose the run's views, and queue its first work."""
        raise NotImplementedError

    def tend(self, last: bool = False) -> None:
        """Called about once a second, and at the end."""

    def may_end(self) -> bool:
        return True

    def begin(self, turn: Turn) -> None:
        if isinstance(turn.job, Page):
            turn.job = habits.as_usual(turn.job, turn.context.site)
        if outcome := before.needless(turn.job, turn.context):
            self.run.skip(turn, outcome)
        else:
            self.run.tally.note_site(turn.lease)
            self.crawler.engine.crawl(request_for(turn, turn.job, self.parse, self.failed, self.settings))

    # For the progress line

    def group_names(self) -> list[str]:
        return []

    def queue_length(self) -> int:
        return 0

    def progress(self, queue: int, rate: float) -> str:
        raise NotImplementedError

    def summary(self, reason: str, seconds: float) -> Iterator[str]:
        return iter(())

    # Callbacks

    async def parse(self, response: Response, **kwargs: Any) -> list[Any]:
        if turn := response.meta.get(TURN):
            return await self.settle(turn, reply_of(response, turn.job.url))
        return _shown_by_the_parse_command(response)

    async def failed(self, caught: Any) -> list[Any]:
        turn = caught.request.meta[TURN]
        if turn not in self.run.turns:  # a middleware has finished it
            return []
        if reply := reply_after_error(caught, turn):
            return await self.settle(turn, reply)
        if not caught.check(StoreDown):
            self.logger.error("Error while fetching %s: %s", caught.request.url, caught.getTraceback())
        self._give_up(turn, caught)
        return []

    async def settle(self, turn: Turn, reply: Reply) -> list[Any]:
        """Bring the turn to an end, or return the item that the pipelines will bring to one."""
        job = turn.job
        if reply.failure in POSTPONED:
            self.run.finish(turn, before.postponed(job, turn.context, Failed(reply.failure, wait=reply.wait)))
        elif isinstance(job, Page | Verify):
            got = self.crawling.answer_in(turn, job, reply)
            if got is None:
                return [CandidateItem(turn, job, reply)]
            await self.crawling.settle(turn, job, got)
        elif isinstance(job, Recheck | Compare):
            await self.crawling.read_again(turn, job, reply)
        elif isinstance(job, Scout):
            self.crawling.scout(turn, job, reply)
        elif isinstance(job, Search):
            self.crawling.search(turn, job, reply)
        else:  # a redirect of robots.txt, and that middleware has been removed
            self.run.finish(turn, Outcome())
        return []

    def _went_wrong(self, failure: Caught, response: Any) -> None:
        request = getattr(response, "request", None)  # an errback's failure has one too
        if request and (turn := request.meta.get(TURN)) in self.run.turns:
            self._give_up(turn, failure)

    def _give_up(self, turn: Turn, caught: Caught) -> None:
        """A job that meets a fault in some code is set aside, or it would meet it again and again."""
        is_innocent = isinstance(caught.value, StoreDown)
        self.run.tally.totals["set aside"] += not is_innocent
        self.run.finish(turn, Outcome(fate=Fate.KEEP if is_innocent else Fate.SET_ASIDE))


def _shown_by_the_parse_command(response: Response) -> list[Any]:
    """A page's candidates, and its links from best to worst. Nothing is stored."""
    finds = read_page(reply_of(response, absolute(response.url) or response.url))
    candidates = [{"url": each.url, "found_by": str(each.way)} for each in finds.candidates]
    links = sorted(finds.links, key=lambda link: -link.score)
    return [*candidates, *(Request(url) for url in dict.fromkeys(link.url for link in links))]
