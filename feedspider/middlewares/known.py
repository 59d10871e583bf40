"""Spares the request when the catalogue has the answer."""

import time

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from feedspider.actions.admit import note_sighting
from feedspider.decide.before import is_known
from feedspider.decide.candidates import after_feed, comparison_for, sighting_of
from feedspider.engine.run import Component
from feedspider.engine.turns import turn_of
from feedspider.model.jobs import Verify


class KnownFeedMiddleware(Component):
    async def process_request(self, request: Request) -> None:
        turn, run = turn_of(request), self._run
        if not turn or not isinstance(turn.job, Verify) or not turn.context.feed:
            return
        if outcome := comparison_for(turn.job, turn.context.feed):
            run.finish(turn, outcome)
            raise IgnoreRequest("it is compared with its twin")
        if not is_known(turn.job, turn.context):
            return
        if feed := await run.patiently(note_sighting, run.store, turn.context.feed.id, sighting_of(turn.job)):
            run.finish(turn, after_feed(turn.job, turn.context, feed, int(time.time())))
            raise IgnoreRequest("the catalogue has this feed")
