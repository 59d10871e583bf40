"""The request that a job makes."""

import time
from typing import Any

from scrapy import Request
from scrapy.settings import BaseSettings

from feedspider.decide.downloads import conditions
from feedspider.decide.moves import is_at_a_trusted_address
from feedspider.decide.substitutes import takes_a_page
from feedspider.engine.handler import CUT
from feedspider.engine.turns import TURN, Turn
from feedspider.model.jobs import Job, LinkCheck, Page, Poll, RobotsHop, Scout, Search
from feedspider.model.replies import ACCEPT_FEED, ACCEPT_PAGE
from feedspider.web import robots
from feedspider.web.cookies import header_for

_ENOUGH_OF_A_SITEMAP = 100_000  # to tell whether it is for news


def request_for(turn: Turn, job: Any, callback: Any, errback: Any, settings: BaseSettings) -> Request:
    """`job` is the turn's own, or the fetch of robots.txt that must come before it."""
    has_own_accept = "accept" in map(str.lower, settings["DEFAULT_REQUEST_HEADERS"] or ())
    headers = {} if has_own_accept else {"Accept": _accept(job, turn)}
    if job.route.cookies and (cookies := header_for(job.route.cookies, job.url)):
        headers["Cookie"] = cookies
    feed = turn.context.feed
    if isinstance(job, Poll) and feed and feed.polling and is_at_a_trusted_address(job, feed):
        headers |= conditions(feed.polling, time.time())
    return Request(
        job.url,
        callback=callback,
        errback=errback,
        method=job.method if isinstance(job, LinkCheck) else "GET",
        headers={name: value.encode("latin-1") for name, value in headers.items()},
        meta={TURN: turn, CUT: _cut(job), "verbatim_url": True, "dont_redirect": True},
        dont_filter=True,
    )


def _accept(job: Job, turn: Turn) -> str:
    if isinstance(job, RobotsHop):
        return "text/plain,*/*;q=0.5"
    is_for_a_page = isinstance(job, Page | Search | LinkCheck | Scout) or takes_a_page(job, turn.context.feed)
    return ACCEPT_PAGE if is_for_a_page else ACCEPT_FEED


def _cut(job: object) -> int | None:
    if isinstance(job, RobotsHop):
        return robots.MAX_BYTES
    if isinstance(job, Scout) and not job.may_be_page:
        return _ENOUGH_OF_A_SITEMAP
    return 0 if isinstance(job, LinkCheck) else None
