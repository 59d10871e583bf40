"""Puts a verified feed in the catalogue, or adds it to its twin. Only new feeds go on to Scrapy's exporters."""

import time
from typing import Any

from scrapy.exceptions import DropItem

from feedspider.decide.candidates import accepted, sighting_of
from feedspider.engine.run import Component
from feedspider.pipelines.item import CandidateItem
from feedspider.store.admit import admit, note_sighting
from feedspider.work import Job, Kind, NewJob


class DedupePipeline(Component):
    async def process_item(self, item: CandidateItem) -> dict[str, Any]:
        run, ack, lease = self._run, item.ack, item.ack.lease
        seen, now = sighting_of(lease.job), int(time.time())
        if not item.feed:
            if known := await run.patiently(note_sighting, run.store, lease.known, seen):
                accepted(ack, known)
            raise DropItem("known address")
        result = await run.patiently(admit, run.store, item.feed, seen, lease.job.rechecked, now)
        feed = result.feed
        if result.must_recheck:
            candidate = Job(Kind.CANDIDATE, lease.job.url, found_by=seen.found_by, found_on=seen.found_on)
            then = lease.job if lease.job.kind is Kind.CANDIDATE else candidate
            ack.jobs.append(NewJob(Job(Kind.RECHECK, feed.url, feed=feed.id, then=then), lease.owner))
            raise DropItem("waiting for a look at its likely twin")
        if not item.feed.polling:
            raise DropItem(feed.note)
        accepted(ack, feed)
        if not result.is_new:
            run.count(lease, "merged")
            raise DropItem("duplicate")
        if feed.kind == "comments":
            raise DropItem("comment feed")
        run.count(lease, "feeds")
        run.latest_find = feed.title or feed.url
        return feed.fields(now)
