"""Puts a verified feed in the catalogue, or adds it to its twin. Only new feeds go on."""

import time
from typing import Any

from scrapy.exceptions import DropItem

from feedspider.actions.admit import admit
from feedspider.decide import candidates
from feedspider.decide.admission import MustRecheck, new_feed
from feedspider.engine.run import Component
from feedspider.model.rows import feed_row
from feedspider.pipelines.item import CandidateItem


class DedupePipeline(Component):
    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, CandidateItem) or not item.parsed:
            return item
        run, turn, job, now = self._run, item.turn, candidates.as_candidate(item.job), int(time.time())
        seen = candidates.sighting_of(job)
        answer = await run.patiently(
            admit,
            run.store,
            new_feed(seen, item.reply, item.parsed, now),
            seen,
            job.rechecked,
            now,
            item.parsed.entries,
        )
        if isinstance(answer, MustRecheck):
            run.finish(turn, candidates.recheck_first(job, answer.feed))
            raise _dropped(item, "it waits for a look at its likely twin")
        feed = answer.feed
        run.finish(turn, candidates.after_feed(item.job, turn.context, feed, now, answer.is_new))
        if not answer.is_new:
            run.count(turn, "merged")
            raise _dropped(item, f"the same feed as {feed.url}")
        if not feed.is_listed:
            raise _dropped(item, "a substitute" if feed.is_substitute else f"a feed of the kind {feed.kind}")
        run.count(turn, "feeds")
        run.tally.latest_find = feed.title or feed.url
        return feed_row(feed, now)


def _dropped(item: CandidateItem, why: str) -> DropItem:
    return DropItem(f"{item.reply.url}: {why}", log_level="DEBUG")
