"""Verifies a candidate by parsing it, and labels it."""

import time

from scrapy.exceptions import DropItem

from feedspider.decide.admission import new_feed, unverified_feed
from feedspider.decide.candidates import refused, sighting_of
from feedspider.engine.parsing import parse
from feedspider.engine.run import Component
from feedspider.pipelines.item import CandidateItem
from feedspider.web.replies import Failure


class VerifyPipeline(Component):
    async def process_item(self, item: CandidateItem) -> CandidateItem:
        reply, lease = item.reply, item.ack.lease
        if reply.failure is Failure.KNOWN:
            return item
        result = reply.failure or await parse(reply)
        seen, now = sighting_of(lease.job), int(time.time())
        if not isinstance(result, Failure):
            item.feed = new_feed(seen, reply, result, now)
            return item
        reply.failure = result
        self._run.count(lease, "refused")
        if not (state := refused(item.ack, result)):
            raise DropItem(result.value)
        item.feed = unverified_feed(seen, state, result.value, now)
        return item
