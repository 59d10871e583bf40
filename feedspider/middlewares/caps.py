"""Enforces the per-site and per-domain page caps. The counts live in Redis, and come with the lease."""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from feedspider.decide.before import cap_reached, stopped
from feedspider.engine.run import Component
from feedspider.engine.turns import turn_of
from feedspider.model.jobs import Page


class CapsMiddleware(Component):
    def process_request(self, request: Request) -> None:
        turn = turn_of(request)
        if not turn or not (stop := cap_reached(turn.context, self._run.config.hub_pages)):
            return
        turn.is_over_cap = True
        if isinstance(turn.job, Page):
            self._run.finish(turn, stopped(turn.context, stop))
            raise IgnoreRequest(f"the {stop} is reached")
