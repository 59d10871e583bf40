"""The spider behind `read`."""

import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from msgspec.structs import replace

from feedspider.decide import candidates
from feedspider.decide.waits import backoff
from feedspider.engine.parsing import parse
from feedspider.model.entries import ParsedFeed
from feedspider.model.feeds import Listing
from feedspider.model.finds import Way
from feedspider.model.rows import entry_row
from feedspider.output.terminal import plural, say
from feedspider.read.feeds.labels import language_of
from feedspider.read.feeds.paging import older_page
from feedspider.spiders.base import FrontierSpider
from feedspider.web.replies import PASSING, POSTPONED, Failure, Reply
from feedspider.work import Ack, Job, Kind, NewJob, View

_FEEDS_AT_ONCE = 2000


@dataclass
class _Reading:
    feed: Listing
    pages: int = 0
    given: set[int] = field(default_factory=set)


class ReadSpider(FrontierSpider):
    """Prints what feeds hold now. It has no name in the class, so `scrapy list` leaves it out."""

    def __init__(self, feeds: Iterator[Listing], pages: int, write: Callable[[dict[str, Any]], None]) -> None:
        super().__init__("read")
        self._waiting, self._pages, self._write = feeds, pages, write
        self._view = View(f"@read-{secrets.token_hex(6)}", rank=2)
        self._readings: dict[str, _Reading] = {}
        self.feeds_read = self.feeds_failed = self.entries = 0

    def prepare(self) -> None:
        self.run.views = [self._view]
        self.tend()

    def tend(self, last: bool = False) -> None:
        jobs = []
        for feed in islice(self._waiting, 0 if last else _FEEDS_AT_ONCE - len(self._readings)):
            self._readings[feed.url] = _Reading(feed)
            jobs.append(Job(Kind.READ, feed.url, found_on=feed.url, found_by=Way.HAND if feed.by_hand else ""))
        self.run.frontier.enqueue(NewJob(job, self._view.id) for job in jobs)

    def may_end(self) -> bool:
        self.tend()
        return not self._readings

    async def settle(self, ack: Ack, reply: Reply) -> bool:
        job = ack.lease.job
        if job.kind is not Kind.READ or (reply.failure in POSTPONED and reply.failure is not Failure.BLOCKLISTED):
            return await super().settle(ack, reply)
        if reply.location and not reply.failure and candidates.follow(ack, reply):
            return False
        parsed = reply.failure or await parse(reply)
        if isinstance(parsed, ParsedFeed):
            self._give(ack, parsed)
        elif parsed in PASSING and job.tries < 2 and (wait := max(backoff(job.tries, parsed), reply.wait)) < 30:
            ack.jobs.append(NewJob(replace(job, tries=job.tries + 1), self._view.id, wait=wait))
        elif not self._readings.pop(job.found_on).pages or parsed is not Failure.MISSING:
            self.feeds_failed += 1
            say(f"{job.url}: {parsed}")
        return False

    def _give(self, ack: Ack, parsed: ParsedFeed) -> None:
        job = ack.lease.job
        reading = self._readings[job.found_on]
        if not reading.pages:
            self.feeds_read += 1
            language = reading.feed.language or language_of(parsed)
            reading.feed = replace(reading.feed, title=parsed.title or reading.feed.title, language=language)
        reading.pages += 1
        before = len(reading.given)
        for entry in parsed.entries:
            if (key := hash((entry.id, entry.url, entry.title, entry.published))) not in reading.given:
                reading.given.add(key)
                self.entries += 1
                self._write(entry_row(entry, reading.feed, time.time()) | {"link_status": None})
        if len(reading.given) > before and reading.pages < self._pages and (url := older_page(parsed, job.url)):
            ack.jobs.append(NewJob(replace(job, url=url, via=[], address="", tries=0), self._view.id, rank=0))
        else:
            del self._readings[job.found_on]

    def progress(self, queue: int, rate: float) -> str:
        return (
            f"{plural(self.entries, 'entry', 'entries')} of {plural(self.feeds_read, 'feed')} | {rate:.0f} requests/s"
        )
