"""Obeys robots.txt. If the origin's is not known, the job's turn in the lane goes to fetching it, and the job waits."""

import time

from cachetools import LRUCache

from feedspider.decide.waits import backoff
from feedspider.engine.messages import LeasedRequest, LeasedResponse
from feedspider.engine.run import Component, Run
from feedspider.model.finds import Way
from feedspider.store.robots import PENDING_SECONDS, RobotsCache
from feedspider.web import robots
from feedspider.web.replies import PASSING, POSTPONED, Failure, Reply
from feedspider.web.urls import split
from feedspider.work import Job, Kind, NewJob

_CACHE_WEIGHT = 1_200_000  # characters of rules, and 800 for each origin


class RobotsMiddleware(Component):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._shared = RobotsCache(run.store)
        self._local: LRUCache[str, tuple[robots.Rules, float, int]] = LRUCache(_CACHE_WEIGHT, lambda kept: kept[2])

    async def process_request(self, request: LeasedRequest) -> LeasedResponse | None:
        job, feed = request.job, request.lease.feed
        if job.kind is Kind.ROBOTS:
            self._aim(request, job.url)
            return None
        if job.found_by == Way.HAND or (job.feed and feed and feed.by_hand):  # fetched as a feed reader would
            return None
        origin = split(job.url)[0]
        rules, expires, _ = self._local.get(origin, (None, 0.0, 0))
        if rules is None or expires < time.monotonic():
            known = await self._run.patiently(self._shared.get, origin)
            if known.failure is Failure.WAITING:
                return request.decline(known.failure, max(PENDING_SECONDS - known.seconds_left, 0.1))
            if known.failure:
                if job.kind is Kind.PAGE:  # its site has a back-off of its own
                    await self._run.patiently(self._shared.forget, origin)
                return request.decline(known.failure, 0 if job.kind is Kind.PAGE else known.seconds_left)
            if known.rules is None:
                self._aim(request, origin + "/robots.txt")
                return None
            rules = robots.Rules(known.rules)
            self._local[origin] = rules, time.monotonic() + known.seconds_left, len(known.rules) + 800
        if not rules.allow(job.url):
            return request.decline(Failure.BARRED)
        self._slow_down(request, rules)
        return None

    def _slow_down(self, request: LeasedRequest, rules: robots.Rules) -> None:
        if rules.delay > self._run.config.delay:
            request.ack.slow = rules.delay

    def _aim(self, request: LeasedRequest, url: str) -> None:
        request.target, request.verb, request.conditions = url, "GET", {}
        request.cut, request.for_robots = robots.MAX_BYTES, True

    async def process_response(self, request: LeasedRequest, response: LeasedResponse) -> LeasedResponse:
        reply, job = response.reply, request.job
        if not request.for_robots or reply.failure in POSTPONED:
            return response
        chain = [*job.via, job.url] if job.kind is Kind.ROBOTS else [reply.url]
        origins = [origin for origin, path in map(split, chain) if path == "/robots.txt"]
        outcome = await self._outcome(request, reply, chain)
        if outcome is Failure.WAITING:
            await self._run.patiently(self._shared.put, origins[:1], outcome, PENDING_SECONDS)
        elif isinstance(outcome, Failure):
            if job.kind is not Kind.PAGE:
                # Long enough for the job that waits for a redirect to come and see it.
                seconds = 60 if job.kind is Kind.ROBOTS else backoff(job.tries, outcome) / 2
                await self._run.patiently(self._shared.put, origins, outcome, max(seconds, reply.wait))
            return request.answer(Reply(job.url, failure=outcome, requested=True, wait=reply.wait))
        else:
            await self._run.patiently(self._shared.put, origins, outcome)
            if "delay" in outcome.lower():
                self._slow_down(request, robots.Rules(outcome))
        failure = None if job.kind is Kind.ROBOTS else Failure.WAITING
        return request.answer(Reply(job.url, failure=failure, requested=True))

    async def _outcome(self, request: LeasedRequest, reply: Reply, chain: list[str]) -> str | Failure:
        """The rules, or why nothing may be fetched for now."""
        if reply.failure is Failure.SERVER or (reply.failure is Failure.BLOCKED and reply.status >= 500):
            return Failure.ROBOTS_DOWN if reply.failure is Failure.SERVER else reply.failure
        if reply.failure in PASSING or reply.failure in (Failure.PARKED, Failure.PRIVATE):
            assert reply.failure
            return reply.failure
        if not reply.location:
            return "" if reply.failure else robots.our_rules(reply.body)
        if len(chain) > robots.MAX_REDIRECTS or reply.location in chain:
            return ""
        origin, path = split(reply.location)
        if path == "/robots.txt" and (rules := (await self._run.patiently(self._shared.get, origin)).rules) is not None:
            return rules
        request.ack.jobs.append(NewJob(Job(Kind.ROBOTS, reply.location, via=chain), request.lease.owner, rank=0))
        return Failure.WAITING
