"""Spares the request when the catalogue has the answer."""

import time

from feedspider.engine.messages import LeasedRequest, LeasedResponse
from feedspider.model.finds import Way
from feedspider.web.places import url_key
from feedspider.web.replies import Failure
from feedspider.work import Kind


class KnownFeedMiddleware:
    def process_request(self, request: LeasedRequest) -> LeasedResponse | None:
        job, feed = request.job, request.lease.feed
        if job.kind is Kind.POLL:
            is_due = job.url and feed and feed.polling and feed.polling.not_before <= time.time()
            return None if is_due else request.decline(Failure.KNOWN)
        if job.kind is not Kind.CANDIDATE:
            return None
        if request.lease.done:
            return request.decline(Failure.KNOWN if feed else Failure.MISSING)
        if not feed or not (feed.works or (feed.state == "removed" and job.found_by != Way.HAND)):
            return None
        # https is preferred, but only once it is seen to work.
        is_upgrade = job.url[:5] == "https" and feed.url[:5] != "https" and url_key(job.url) == url_key(feed.url)
        return None if is_upgrade and feed.works else request.decline(Failure.KNOWN)
