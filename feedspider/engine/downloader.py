"""Scrapy's downloader without its slots and delays: the frontier's gate does that job, for all workers at once."""

from scrapy import Request, signals
from scrapy.core.downloader.middleware import DownloaderMiddlewareManager
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from feedspider.engine.messages import LeasedRequest
from feedspider.engine.run import run_of
from feedspider.net.curl import Curl
from feedspider.net.network import Network
from feedspider.store.activity import Activity
from feedspider.web.cookies import header_for
from feedspider.web.replies import ACCEPT_FEED, ACCEPT_PAGE, NO_CONNECTION, PROXY_FAULTS, Failure
from feedspider.work import Kind

_OFFLINE_WAIT = 3


def _headers(request: LeasedRequest) -> dict[str, str]:
    headers = {"Accept": ACCEPT_PAGE if request.job.kind in (Kind.PAGE, Kind.HEAD) else ACCEPT_FEED}
    cookies = header_for(request.job.cookies, request.target)
    return headers | {"Cookie": cookies} if cookies else headers


class CurlDownloader:
    def __init__(self, crawler: Crawler) -> None:
        self._run = run = run_of(crawler)
        self._curl = Curl(run.config)
        self._network = run.network = Network(self._curl.can_connect, Activity(run.store).answering())
        self.active: set[Request] = set()
        self.proxy_fault: Failure | None = None  # if that is why the network was last found down
        self.middleware = DownloaderMiddlewareManager.from_crawler(crawler)
        crawler.signals.connect(self._curl.close, signals.engine_stopped)

    def fetch(self, request: Request) -> "Deferred[Response | Request]":
        self.active.add(request)
        return deferred_from_coro(self._through_middleware(request))

    async def _through_middleware(self, request: Request) -> Response | Request:
        try:
            return await self.middleware.download_async(self._download, request)
        finally:
            self.active.discard(request)

    async def _download(self, request: Request) -> Response:
        assert isinstance(request, LeasedRequest)
        url = request.target
        reply = await self._curl.fetch(url, request.verb, request.conditions | _headers(request), request.cut)
        if reply.status:
            self._network.answered(url, request.lease.lane)
        elif reply.failure in NO_CONNECTION and not self._curl.proxy_for(url) and await self._network.is_down(url):
            reply.failure = Failure.OFFLINE
        if reply.failure is Failure.OFFLINE or reply.failure in PROXY_FAULTS:
            self._network.went_down()
            self.proxy_fault = reply.failure if reply.failure in PROXY_FAULTS else None
            reply.wait = _OFFLINE_WAIT
        elif reply.failure is Failure.CROWDED:
            reply.wait = _OFFLINE_WAIT
        self._run.count_request(request.lease, reply)
        return request.answer(reply)

    def needs_backout(self) -> bool:
        return False  # the scheduler leases no more than a batch

    async def stop(self) -> int:
        return self._curl.stop()

    def close(self) -> None:
        self._curl.stop()
