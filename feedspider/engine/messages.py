"""The Request and the Response that carry a leased job through Scrapy."""

from scrapy import Request
from scrapy.http import Response

from feedspider.web.replies import Failure, Reply
from feedspider.work import Ack


class LeasedRequest(Request):
    """Middleware may aim it at another address of the same origin, as it does to fetch robots.txt first."""

    def __init__(self, ack: Ack) -> None:
        job = ack.lease.job
        super().__init__(job.url or f"https://{job.site}/", dont_filter=True, meta={"verbatim_url": True})
        self.ack, self.lease, self.job = ack, ack.lease, job
        self.target, self.verb = job.url, job.method
        self.conditions: dict[str, str] = {}
        self.cut: int | None = None
        self.for_robots = False

    def answer(self, reply: Reply) -> "LeasedResponse":
        response = LeasedResponse(self.url, status=reply.status, body=reply.body, request=self)
        response.ack, response.reply = self.ack, reply
        return response

    def decline(self, failure: Failure, wait: float = 0) -> "LeasedResponse":
        """Answer without a request."""
        return self.answer(Reply(self.job.url, failure=failure, wait=wait))


class LeasedResponse(Response):
    ack: Ack
    reply: Reply
