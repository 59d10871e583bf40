"""Scrapy's downloader without its slots and delays: the frontier's gate does that job, for all workers at once."""

import asyncio
import time

from cachetools import TTLCache
from msgspec.structs import replace
from scrapy import Request, signals
from scrapy.core.downloader.handlers import DownloadHandlers
from scrapy.core.downloader.middleware import DownloaderMiddlewareManager
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import Deferred

from feedspider.engine.addresses import AddressGate
from feedspider.engine.handler import REPLY, curl_of
from feedspider.engine.run import run_of
from feedspider.engine.tally import groups_served
from feedspider.engine.turns import Declined, Turn, turn_of
from feedspider.model.failures import NO_CONNECTION, OUR_NETWORK, Failure
from feedspider.model.replies import Reply
from feedspider.net.network import Network
from feedspider.store.activity import Activity

_OFFLINE_WAIT = 3


class GatedDownloader:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run, self._curl = crawler, run_of(crawler), curl_of(crawler)
        witnesses = Activity(self._run.store).answering()
        self._network = self._run.network = Network(self._curl.can_connect, witnesses, self._curl.resolver)
        self._gate = AddressGate(self._curl, self._run.claims)
        self._next_start: TTLCache[str, float] = TTLCache(10_000, 3600)  # by host
        self.active: set[Request] = set()
        self.handlers = DownloadHandlers(crawler)
        self.middleware = DownloaderMiddlewareManager.from_crawler(crawler)

    def fetch(self, request: Request) -> "Deferred[Response | Request]":
        self.active.add(request)
        return deferred_from_coro(self._through_middleware(request))

    async def _through_middleware(self, request: Request) -> Response | Request:
        try:
            result = await self.middleware.download_async(self._download, request)
        finally:
            self.active.discard(request)
        if isinstance(result, Request) and turn_of(request) and not turn_of(result):
            # A middleware has put a new request in the job's place, and the job must still come to an end.
            return result.replace(meta=request.meta | result.meta, callback=request.callback, errback=request.errback)
        return result

    async def _download(self, request: Request) -> Response:
        turn = turn_of(request)
        if not turn or turn.sent:
            await self._wait_for_a_gap(request, turn)
        request.meta.pop(REPLY, None)
        if turn and not await self._gate.admits(turn, request.url, self._proxy_of(request)):
            raise Declined(Failure.ADDRESS_BUSY)
        try:
            response = await self.handlers.download_request_async(request)
        finally:
            if turn:
                await self._note_answer(request, turn)
        self._crawler.signals.send_catch_log(
            signals.response_downloaded, response=response, request=request, spider=self._crawler.spider
        )
        return response

    async def _wait_for_a_gap(self, request: Request, turn: Turn | None) -> None:
        """The gate knows nothing of a user's own requests, so this process paces them."""
        now, delay, host = time.monotonic(), self._run.config.delay, urlparse_cached(request).netloc
        start = now + delay if turn else max(self._next_start.get(host, now), now)
        self._next_start[host] = start + delay
        await asyncio.sleep(start - now)

    async def _note_answer(self, request: Request, turn: Turn) -> None:
        reply = request.meta.get(REPLY) or Reply(request.url, requested=True)  # another handler leaves none
        if reply.status:
            self._network.answered(reply.url, turn.lease.ticket.lane)
        elif reply.failure in NO_CONNECTION and not self._proxy_of(request) and await self._network.is_down(reply.url):
            reply = replace(reply, failure=Failure.OFFLINE)
        if reply.failure in OUR_NETWORK:
            self._network.went_down(reply.failure)
        if reply.failure in OUR_NETWORK or reply.failure is Failure.CROWDED:
            reply = replace(reply, wait=_OFFLINE_WAIT)
        turn.sent = reply
        self._run.tally.count_request(turn.lease, groups_served(turn.lease, self._run.store.groups.now), reply)

    def _proxy_of(self, request: Request) -> str:
        return request.meta.get("proxy", self._curl.proxy_for(request.url)) or ""

    def needs_backout(self) -> bool:
        return False  # the scheduler leases no more than a batch

    async def stop(self) -> int:
        self._run.claims.close()
        return self._curl.stop()

    def close(self) -> None:
        self._run.claims.close()
        self._curl.stop()
