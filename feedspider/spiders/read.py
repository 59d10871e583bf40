"""The spider behind `read`."""

import dataclasses
import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from msgspec.structs import replace

from feedspider.decide import reading, redirects, substitutes
from feedspider.engine.answers import failure_or_redirect
from feedspider.engine.parsing import parse
from feedspider.engine.turns import Turn
from feedspider.model.answers import Failed, Redirect
from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import NOT_THERE, POSTPONED, Failure
from feedspider.model.feeds import Listing
from feedspider.model.jobs import NewJob, Read, Route
from feedspider.model.outcomes import Outcome
from feedspider.model.replies import Reply
from feedspider.model.rows import Row, entry_row
from feedspider.model.views import DutyView
from feedspider.read.feeds.language import language_of
from feedspider.spiders.base import FrontierSpider
from feedspider.store.views import READ_VIEW, Views
from feedspider.terminal import plural, say

_FEEDS_AT_ONCE = 2000


@dataclass
class _UnderWay:
    feed: Listing
    pages: int = 0
    on_the_page: ParsedFeed | None = None  # while its better source is tried
    given: set[int] = field(default_factory=set)


class ReadSpider(FrontierSpider):
    """Gives what feeds hold now. It has no name in the class, so `scrapy list` leaves it out."""

    def __init__(self, feeds: Iterator[Listing], pages: int, write: Callable[[list[Row]], None]) -> None:
        super().__init__("read")
        self._waiting, self._pages, self._write = feeds, pages, write
        self._view = DutyView(READ_VIEW + secrets.token_hex(6), rank=2)
        self._under_way: dict[str, _UnderWay] = {}
        self.feeds_read = self.feeds_failed = self.entries = 0

    def prepare(self) -> None:
        Views(self.run.store).drop_idle()  # with the jobs of any that was killed
        self.run.views = [self._view]

    def tend(self, last: bool = False) -> None:
        if last:
            return Views(self.run.store).drop(self._view.id)
        if self.run.error:
            raise self.run.error
        Views(self.run.store).keep(self._view.id)
        feeds = list(islice(self._waiting, _FEEDS_AT_ONCE - len(self._under_way)))
        self._under_way |= {feed.url: _UnderWay(feed) for feed in feeds}
        jobs = (
            Read(url=feed.url, feed_url=feed.url, by_hand=feed.by_hand, as_page=feed.is_substitute) for feed in feeds
        )
        return self.run.frontier.enqueue(NewJob(job, duty=self._view.id) for job in jobs)

    def may_end(self) -> bool:
        """What is still under way has been told to wait for long, or has been set aside."""
        for url in list(self._under_way):
            self._end(url, url, Failure.RATE_LIMITED)
        self.tend()
        return not self._under_way

    async def settle(self, turn: Turn, reply: Reply) -> list[Any]:
        job = turn.job
        if not isinstance(job, Read) or (reply.failure in POSTPONED and reply.failure is not Failure.BLOCKLISTED):
            return await super().settle(turn, reply)
        got = failure_or_redirect(reply, job.as_page) or await parse(reply, job.as_page)
        if job.feed_url in self._under_way:
            self.run.finish(turn, self._after(job, Failed(got) if isinstance(got, Failure) else got))
        self.run.finish(turn, Outcome())
        return []

    def _after(self, job: Read, got: ParsedFeed | Redirect | Failed) -> Outcome:
        if isinstance(got, Redirect):
            return redirects.follow(job, got, int(time.time())) or self._end(
                job.feed_url, job.first_url, Failure.REDIRECTS
            )
        under_way = self._under_way[job.feed_url]
        if page := under_way.on_the_page:
            is_better = isinstance(got, ParsedFeed) and substitutes.is_better(got, substitutes.page_read(page))
            got = dataclasses.replace(got, title=page.title) if is_better and isinstance(got, ParsedFeed) else page
            under_way.on_the_page = None
        elif isinstance(got, ParsedFeed) and got.better_source and not under_way.pages:
            under_way.on_the_page = got
            return Outcome(jobs=[NewJob(replace(job, url=got.better_source, route=Route()))])
        return self._take(job, got)

    def _take(self, job: Read, got: ParsedFeed | Failed) -> Outcome:
        if isinstance(got, ParsedFeed) and got.better_source and not got.entries:
            return self._end(job.feed_url, job.feed_url, Failure.NO_LIST)
        if isinstance(got, Failed):
            return reading.tried_again(job, got) or self._end(job.feed_url, job.first_url, got.failure)
        under_way = self._under_way[job.feed_url]
        goes_on = self._give(under_way, got) and under_way.pages < self._pages
        return (goes_on and reading.going_back(job, got)) or self._end(job.feed_url, job.url)

    def _end(self, feed_url: str, page_url: str, failure: Failure | None = None) -> Outcome:
        is_past_the_last_page = self._under_way.pop(feed_url).pages and failure in NOT_THERE
        if failure and not is_past_the_last_page:
            self.feeds_failed += 1
            say(f"{page_url}: {failure}")
        return Outcome()

    def _give(self, under_way: _UnderWay, parsed: ParsedFeed) -> int:
        """Returns how many entries the page has added."""
        if not under_way.pages:
            self.feeds_read += 1
            feed = under_way.feed
            under_way.feed = replace(
                feed, title=parsed.title or feed.title, language=feed.language or language_of(parsed)
            )
        under_way.pages += 1
        by_key = {
            hash((each.id, each.url, each.title, each.published, each.teaser_html[:200])): each
            for each in parsed.entries
        }
        new = [entry for key, entry in by_key.items() if key not in under_way.given]
        under_way.given |= by_key.keys()
        self.entries += len(new)
        try:
            self._write([entry_row(entry, under_way.feed, time.time()) | {"link_status": None} for entry in new])
        except OSError as error:  # the reader has had enough, or the disk is full
            self.run.error = error
        return len(new)

    def progress(self, queue: int, rate: float) -> str:
        return (
            f"{plural(self.entries, 'entry', 'entries')} of {plural(self.feeds_read, 'feed')} | {rate:.0f} requests/s"
        )
