"""Take in what an archive holds: candidates for the live web, and captured feeds."""

import time
from collections import Counter

from cachetools import LRUCache
from msgspec.structs import replace

from feedspider.actions.admit import admit_capture
from feedspider.decide.admission import new_feed
from feedspider.decide.harvest import verify_job
from feedspider.decide.topics import is_for_a_term
from feedspider.model.failures import Failure
from feedspider.model.feeds import Sighting, State
from feedspider.model.finds import Way
from feedspider.model.groups import Names
from feedspider.model.jobs import Duty, NewJob, Verify
from feedspider.read.archives.warc import Capture
from feedspider.read.feeds.parse import parse_feed
from feedspider.read.pages.addresses import is_narrow
from feedspider.read.pages.excerpts import feeds_named_on
from feedspider.read.pages.guesses import FOR_COMMENTS
from feedspider.read.sniff import Body, sniff
from feedspider.store.connection import Store
from feedspider.store.frontier import Frontier
from feedspider.web.places import place_of

_ADDRESSES_REMEMBERED, _BATCH = 100_000, 500


class Intake:
    def __init__(self, store: Store, source: str, groups: Names) -> None:
        """`source` is the archive's name, and `groups` are those that its feeds join."""
        self._store, self._source, self._groups = store, source, tuple(sorted(groups))
        self._queued: LRUCache[str, bool] = LRUCache(_ADDRESSES_REMEMBERED)
        self._jobs: list[NewJob] = []
        self.counts = Counter[str]()

    def take(self, capture: Capture) -> None:
        reply = capture.reply
        if reply.failure:
            self.counts["too large"] += 1
        elif sniff(reply.body, reply.content_type) is not Body.HTML:
            self._take_feed(capture)
        elif not _is_skipped(reply.url):
            self.counts["pages"] += 1
            for candidate in feeds_named_on(reply):
                if not candidate.spare:
                    self._queue(verify_job(candidate, reply.url, guess=False))

    def _take_feed(self, capture: Capture) -> None:
        reply, url = capture.reply, capture.reply.url
        parsed = parse_feed(reply.body, url, reply.charset) if _is_wanted(url) else Failure.IGNORED
        if isinstance(parsed, Failure):
            return
        seen = Sighting(url, Way.ARCHIVE, archive=self._source, groups=self._groups)
        feed = new_feed(seen, reply, parsed, capture.time)
        feed = replace(feed, state=State.ARCHIVED, captured=capture.time, last_success=0, first_seen=int(time.time()))
        self.counts["archived"] += admit_capture(self._store, feed, seen)
        self.queue_feed(url)

    def queue_feed(self, url: str) -> None:
        self._queue(Verify(url=url, way=Way.ARCHIVE))

    def _queue(self, job: Verify) -> None:
        platform = place_of(job.url).platform
        if job.url in self._queued or not _is_wanted(job.url) or (platform and platform.has_closed):
            return
        self._queued[job.url] = True
        self.counts["candidates"] += 1
        self._jobs.append(NewJob(replace(job, archive=self._source, groups=self._groups), duty=Duty.IMPORT))
        if len(self._jobs) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        Frontier(self._store).enqueue(self._jobs)
        self._jobs.clear()


def _is_skipped(url: str) -> bool:
    place = place_of(url)
    return place.skipped and not place.service


def _is_wanted(url: str) -> bool:
    return not (_is_skipped(url) or is_narrow(url) or is_for_a_term(url) or FOR_COMMENTS.search(url))
