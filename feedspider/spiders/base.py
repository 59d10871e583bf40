"""What every spider does with the answer to a leased job."""

import time
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from msgspec.structs import replace
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure as Caught

from feedspider.decide import candidates, harvest, pages
from feedspider.decide.admission import fresh_likeness
from feedspider.decide.waits import pace
from feedspider.engine.messages import LeasedRequest, LeasedResponse
from feedspider.engine.parsing import parse
from feedspider.engine.run import MAX_SITES_SUMMED_UP, Run
from feedspider.errors import StoreDown
from feedspider.model.finds import DECLARED, Way
from feedspider.pipelines.item import CandidateItem
from feedspider.read.pages.memory import AnchorMemory
from feedspider.read.sniff import Body, sniff
from feedspider.store.activity import Activity
from feedspider.store.connection import Store
from feedspider.store.seeds import organization_in, seed_records
from feedspider.web.places import place_of
from feedspider.web.replies import POSTPONED, Failure, Reply
from feedspider.web.urls import split
from feedspider.work import Ack, Job, Kind, NewJob


class FrontierSpider(Spider):
    run: Run
    reason = "shutdown"  # why it closed, in Scrapy's words
    ends = True  # when nothing is left to do
    takes_turns = False  # between its views; if not, they are in order of priority

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.run, spider._memory = Run(Store(crawler.settings)), AnchorMemory()
        spider.prepare()
        for signal in (signals.item_scraped, signals.item_dropped):
            crawler.signals.connect(spider._item_done, signal)
        for signal in (signals.item_error, signals.spider_error):
            crawler.signals.connect(spider._went_wrong, signal)
        return spider

    _memory: AnchorMemory

    def prepare(self) -> None:
        """Choose the run's views, and queue its first work."""
        raise NotImplementedError

    def closed(self, reason: str) -> None:
        self.reason = reason

    def tend(self, last: bool = False) -> None:
        """Called about once a second, and at the end."""

    def may_end(self) -> bool:
        return True

    def group_names(self) -> list[str]:
        return []

    def queue_length(self, activity: Activity) -> int:
        return 0

    def progress(self, queue: int, rate: float) -> str:
        raise NotImplementedError

    def summary(self, reason: str, seconds: float) -> Iterator[str]:
        return iter(())

    async def start(self) -> AsyncIterator[Any]:
        return  # the frontier supplies every request
        yield

    def request_for(self, ack: Ack) -> LeasedRequest:
        request = LeasedRequest(ack)
        request.errback = self._middleware_failed
        return request

    async def parse(self, response: LeasedResponse) -> list[CandidateItem]:  # type: ignore[override]
        ack, reply, run = response.ack, response.reply, self.run
        pace(ack, reply, run.config.delay)
        if ack.lease.on_behalf and len(run.sites) <= MAX_SITES_SUMMED_UP:
            run.sites.add(ack.lease.owner)
        if await self.settle(ack, reply):
            return [CandidateItem(ack, reply)]
        run.finish(ack)
        return []

    async def settle(self, ack: Ack, reply: Reply) -> bool:
        """Fill in the acknowledgement. Returns whether the reply must go through the pipelines first."""
        lease = ack.lease
        if reply.failure in POSTPONED or ack.park:
            ack.keep, ack.wait = True, reply.wait
            if reply.failure is Failure.BLOCKLISTED and lease.job.kind is Kind.PAGE:
                ack.facts["failure"] = reply.failure.name
        elif lease.job.kind is Kind.CANDIDATE:
            return self._settle_candidate(ack, reply)
        elif lease.job.kind is Kind.RECHECK:
            await self._settle_recheck(ack, reply)
        elif lease.job.kind is Kind.PAGE:
            return await self._settle_page(ack, reply) if lease.on_behalf else self._search_again(ack, reply)
        return False

    async def _settle_page(self, ack: Ack, reply: Reply) -> bool:
        lease = ack.lease
        if reply.failure:
            pages.failed(ack, reply, reply.failure)
        elif reply.location:
            pages.redirected(ack, reply.location, reply.permanent)
        elif (body := sniff(reply.body, reply.headers.get("content-type", ""))) is Body.HTML:
            pages.was_read(ack, reply, harvest.read(ack, reply, self._memory), self.run.view_of(lease))
            self.run.count(lease, "pages")
        elif body is Body.OPML:
            pages.was_read(ack, reply, harvest.read_opml(reply), self.run.view_of(lease))
        elif body is Body.OTHER:
            pages.failed(ack, reply, Failure.NOT_TEXT)
        else:
            return True
        if ack.heir:
            records = await self.run.patiently(seed_records, self.run.store, [lease.job.site])
            ack.heir = ack.heir.named(organization_in(records.get(lease.job.site, {}), [split(reply.url)[1]]))
        return False

    def _settle_candidate(self, ack: Ack, reply: Reply) -> bool:
        lease, job = ack.lease, ack.lease.job
        if reply.location and not reply.failure and candidates.follow(ack, reply):
            return False
        body = None if reply.failure else sniff(reply.body, reply.headers.get("content-type", ""))
        if body is Body.OPML and job.found_by not in (Way.OPML, Way.HAND):
            pages.mark_done(ack)
            harvest.queue_candidates(ack, harvest.read_opml(reply), reply.url)
            return False
        if body is Body.HTML:
            # A page where a declared feed should be is the site's way of saying "not found".
            reply.failure = Failure.MISSING if job.found_by in DECLARED else Failure.NOT_FEED
            if lease.on_behalf and not job.guess and self._read_as_page(ack, reply):
                reply.failure = Failure.NOT_FEED
                return True
        if reply.failure and reply.failure is not Failure.KNOWN and candidates.try_again(ack, reply, reply.failure):
            return job.found_by == Way.HAND and not job.fallback  # what the user gave is on record meanwhile
        return True

    def _read_as_page(self, ack: Ack, reply: Reply) -> bool:
        lease, job = ack.lease, ack.lease.job
        at_home = place_of(reply.url).domain == place_of(job.found_on or reply.url).domain
        may_be_any_page = at_home and job.found_by not in DECLARED and job.found_by != Way.PLATFORM
        if lease.over_cap or (not at_home and job.found_by != Way.ANCHOR):
            return False
        finds = harvest.read(ack, reply, self._memory if may_be_any_page else AnchorMemory())
        if at_home and (may_be_any_page or finds.listing):
            pages.was_read(ack, reply, finds, self.run.view_of(lease))
            self.run.count(lease, "pages")
            return True
        if finds.listing and place_of(job.found_on).site == lease.owner:  # the site keeps its listing on another domain
            finds.guesses.clear()
            harvest.queue_candidates(ack, finds, reply.url)
        return False

    async def _settle_recheck(self, ack: Ack, reply: Reply) -> None:
        job = ack.lease.job
        assert job.then
        if reply.location and not reply.failure and candidates.follow(ack, reply):
            return
        parsed = reply.failure or await parse(reply)
        fresh = (b"", 0) if isinstance(parsed, Failure) else fresh_likeness(parsed, time.time())[2:]
        candidate = replace(job.then, rechecked=job.then.rechecked | {job.feed: fresh})
        ack.jobs.append(NewJob(candidate, ack.lease.owner))

    def _search_again(self, ack: Ack, reply: Reply) -> bool:
        """A short look at a site whose feed has died: this page, and the listings that it links to."""
        if reply.failure or (reply.location and candidates.follow(ack, reply)):
            return False
        if sniff(reply.body, reply.headers.get("content-type", "")) is Body.HTML:
            finds = harvest.read(ack, reply, self._memory)
            if not ack.lease.job.found_on:
                listings = sorted((link for link in finds.links if link.to_feeds), key=lambda link: -link.score)
                ack.jobs += [
                    NewJob(Job(Kind.PAGE, link.url, found_on=reply.url), ack.lease.owner) for link in listings[:3]
                ]
            if finds.candidates or ack.lease.job.found_on:
                finds.guesses.clear()
            harvest.queue_candidates(ack, finds, reply.url)
        return False

    def _item_done(self, response: LeasedResponse) -> None:
        self.run.finish(response.ack)

    def _went_wrong(self, failure: Caught, response: LeasedResponse) -> None:
        self._give_up(response.ack, failure)

    def _middleware_failed(self, failure: Any) -> None:
        if not failure.check(StoreDown):
            self.logger.error("Error before fetching %s: %s", failure.request.url, failure.getTraceback())
        self._give_up(failure.request.ack, failure)

    def _give_up(self, ack: Ack, failure: Caught) -> None:
        """A job that meets a fault in this code is set aside, or it would meet it again and again."""
        innocent = bool(failure.check(StoreDown))  # type: ignore[no-untyped-call]
        self.run.totals["set aside"] += not innocent
        self.run.finish(Ack(ack.lease, rest=self.run.config.delay, keep=innocent, set_aside=not innocent))
