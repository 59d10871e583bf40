"""libcurl as a Scrapy download handler."""

import time
from weakref import WeakKeyDictionary

from scrapy import Request, exceptions
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from feedspider.config import Config
from feedspider.model.failures import Failure
from feedspider.model.replies import Reply
from feedspider.net.curl import Curl
from feedspider.read.meaning import judged

REPLY = "feedspider_reply"  # in a request's meta: what came back, which spares reading the Response again
CUT = "feedspider_cut"  # in a request's meta: how much of the body to read; None for the limits on pages and feeds

# Scrapy's own exceptions, which its retry middleware and users' middleware know.
_EXCEPTIONS: dict[Failure, type[Exception]] = {
    Failure.DNS: exceptions.CannotResolveHostError,
    Failure.CONNECT: exceptions.DownloadConnectionRefusedError,
    Failure.TIMEOUT: exceptions.DownloadTimeoutError,
    **dict.fromkeys((Failure.PRIVATE, Failure.TOO_LARGE, Failure.NOT_TEXT), exceptions.NotSupported),
}
_clients: WeakKeyDictionary[Crawler, Curl] = WeakKeyDictionary()


def curl_of(crawler: Crawler) -> Curl:
    """Scrapy makes a handler for each scheme, and they share their connections and their limits."""
    if crawler not in _clients:
        _clients[crawler] = Curl(Config.from_settings(crawler.settings))
    return _clients[crawler]


class CurlDownloadHandler(BaseDownloadHandler):
    lazy = True  # libcurl needs the event loop to be running

    async def download_request(self, request: Request) -> Response:
        meta = request.meta
        most = meta.get("download_maxsize", self.crawler.settings.getint("DOWNLOAD_MAXSIZE")) or 2**62
        cut, started = meta.get(CUT, most), time.monotonic()
        reply = await curl_of(self.crawler).fetch(
            request.url.partition("#")[0],
            request.method,
            _headers_of(request),
            cut,
            body=request.body,
            proxy=meta["proxy"] or "" if "proxy" in meta else None,
            timeout=meta.get("download_timeout"),
        )
        meta["download_latency"] = time.monotonic() - started
        if CUT in meta:
            meta[REPLY] = reply
        elif len(reply.body) > most:
            raise exceptions.DownloadCancelledError(f"{request.url}: larger than DOWNLOAD_MAXSIZE")
        is_incomplete = reply.failure in (Failure.TOO_LARGE, Failure.NOT_TEXT)
        if reply.failure and (is_incomplete or not reply.status):
            raise _EXCEPTIONS.get(reply.failure, exceptions.DownloadFailedError)(f"{request.url}: {reply.failure}")
        return _response_of(request, reply)

    async def close(self) -> None:
        if curl := _clients.pop(self.crawler, None):
            await curl.close()


def _headers_of(message: Request | Response) -> dict[str, str]:
    return {
        name.decode("latin-1"): b", ".join(values).decode("latin-1")
        for name, values in message.headers.items()
        if values
    }


def _response_of(request: Request, reply: Reply) -> Response:
    headers: dict[str, object] = {name: value.encode("latin-1") for name, value in reply.headers.items()}
    headers.pop("content-encoding", None)  # the body has been unpacked
    if reply.cookies:
        headers["set-cookie"] = [line.encode("latin-1") for line in reply.cookies]
    if reply.content_type.startswith("text/html"):
        kind: type[Response] = HtmlResponse
    else:
        kind = responsetypes.from_content_type(reply.content_type)
        kind = responsetypes.from_body(reply.body) if kind is Response else kind
    return kind(request.url, status=reply.status, headers=headers, body=reply.body, request=request)


def reply_of(response: Response, url: str) -> Reply:
    """`url` is the job's. A middleware may have made the response, or changed it."""
    reply: Reply | None = response.meta.get(REPLY)
    if reply and reply.url == url and reply.body is response.body and reply.status == response.status:
        return reply
    headers = {name.lower(): value for name, value in _headers_of(response).items()}
    cookies = [line.decode("latin-1") for line in response.headers.getlist("Set-Cookie")]
    return judged(
        Reply(url, response.status, headers, response.body, requested=bool(reply), cookies=cookies), time.time()
    )
