"""Obeys robots.txt. If the origin's is not known, the job's turn in the lane goes to fetching it, and the job waits."""

import time
from functools import cached_property
from typing import Any, NamedTuple

from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.http import Response
from twisted.python.failure import Failure as Caught

from feedspider.decide import robots
from feedspider.engine.answers import reply_after_error
from feedspider.engine.handler import reply_of
from feedspider.engine.requests import request_for
from feedspider.engine.run import Component
from feedspider.engine.turns import TURN, Declined, Turn, turn_of
from feedspider.model.failures import POSTPONED, Failure
from feedspider.model.jobs import NewJob, Page, RobotsHop
from feedspider.model.outcomes import Fate, Outcome
from feedspider.model.replies import Reply
from feedspider.store.robots import Known, RobotsCache
from feedspider.web.robots import Rules
from feedspider.web.urls import absolute, split

_ASKED = "feedspider_robots"  # in the meta of a request for robots.txt
_CACHE_WEIGHT = 1_200_000  # characters of rules, and 800 for each origin
_HOP_SECONDS = 600  # for a redirect of robots.txt to be followed


class _Cached(NamedTuple):
    rules: Rules
    expires: float
    weight: int


class RobotsMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._shared = RobotsCache(self._run.store)
        self._local: LRUCache[str, _Cached] = LRUCache(_CACHE_WEIGHT, lambda cached: cached.weight)

    @cached_property
    def _for_own_requests(self) -> RobotsTxtMiddleware:
        return RobotsTxtMiddleware(self._crawler)

    async def process_request(self, request: Request) -> Request | None:
        turn = turn_of(request)
        if not turn:
            await self._for_own_requests.process_request(request)
            return None
        if _ASKED in request.meta:
            return None
        if isinstance(turn.job, RobotsHop):
            return self._ask(turn, turn.job)
        if robots.is_exempt(turn.job, turn.context):
            return None
        origin = split(request.url if request.url == turn.job.url else absolute(request.url) or turn.job.url)[0]
        rules = await self._rules_of(origin, turn)
        if rules is None:
            return self._ask(turn, RobotsHop(url=origin + robots.PATH))
        if not rules.allow(request.url):
            raise Declined(Failure.BARRED)
        turn.crawl_delay, turn.sitemaps = rules.delay, rules.sitemaps
        return None

    async def _rules_of(self, origin: str, turn: Turn) -> Rules | None:
        cached = self._local.get(origin)
        if cached and cached.expires > time.monotonic():
            return cached.rules
        known = await self._run.patiently(self._shared.get, origin)
        if known.failure:
            raise await self._refusal(origin, known, known.failure, turn)
        if known.rules is None:
            return None
        rules = Rules(known.rules)
        self._local[origin] = _Cached(rules, time.monotonic() + known.seconds_left, len(known.rules) + 800)
        return rules

    async def _refusal(self, origin: str, known: Known, failure: Failure, turn: Turn) -> Declined:
        if failure is Failure.WAITING:  # the longer it has taken, the less often the job looks
            return Declined(failure, max(_HOP_SECONDS - known.seconds_left, 0.1))
        if isinstance(turn.job, Page):  # its site has a back-off of its own
            await self._run.patiently(self._shared.forget_failure, origin)
            return Declined(failure)
        return Declined(failure, known.seconds_left)

    def _ask(self, turn: Turn, asked: RobotsHop) -> Request:
        request = request_for(turn, asked, self._answered, self._failed, self._crawler.settings)
        request.meta[_ASKED] = asked
        return request

    async def _answered(self, response: Response) -> None:
        asked = response.meta[_ASKED]
        await self._settle(response.meta[TURN], asked, reply_of(response, asked.url))

    async def _failed(self, caught: Caught) -> Any:
        meta = caught.request.meta  # type: ignore[attr-defined]
        reply = reply_after_error(caught, meta[TURN]) if meta[TURN] in self._run.turns else None
        if not reply or reply.failure in POSTPONED or reply.failure is Failure.IGNORED:
            return await self._crawler.spider.failed(caught)  # type: ignore[union-attr]
        return await self._settle(meta[TURN], meta[_ASKED], reply)

    async def _settle(self, turn: Turn, asked: RobotsHop, reply: Reply) -> None:
        run, origins = self._run, robots.origins_ruled_by(asked)
        rules, failure, hop = await self._ruling(asked, reply)
        if hop:
            await run.patiently(self._shared.put_failure, origins[:1], Failure.WAITING, _HOP_SECONDS)
        elif rules is not None:
            await run.patiently(self._shared.put_rules, origins, rules)
            turn.crawl_delay = Rules(rules).delay if "delay" in rules.lower() else 0
        elif failure and (seconds := robots.seconds_to_remember(turn.job, failure, reply.wait)):
            await run.patiently(self._shared.put_failure, origins, failure, seconds)
        if isinstance(turn.job, RobotsHop) or not failure:
            fate = Fate.DONE if isinstance(turn.job, RobotsHop) else Fate.KEEP
            run.finish(turn, Outcome(fate=fate, jobs=[NewJob(hop)] if hop else ()))
        else:
            failed = Reply(turn.job.url, failure=failure, requested=True, wait=reply.wait)
            await self._crawler.spider.settle(turn, failed)  # type: ignore[union-attr]

    async def _ruling(self, asked: RobotsHop, reply: Reply) -> robots.Ruling:
        ruling = robots.ruling_of(asked, reply, int(time.time()))
        if ruling.hop and split(ruling.hop.url)[1] == robots.PATH:  # it may lead to one that is known
            known = await self._run.patiently(self._shared.get, split(ruling.hop.url)[0])
            if known.rules is not None:
                return robots.Ruling(rules=known.rules)
        return ruling
