"""From what Scrapy hands a callback or an errback to a reply, and from that to what a decision matches on."""

from scrapy.exceptions import IgnoreRequest
from twisted.python.failure import Failure as Caught

from feedspider.engine.handler import REPLY
from feedspider.engine.turns import Declined, Turn
from feedspider.model.answers import Failed, Redirect
from feedspider.model.failures import Failure
from feedspider.model.replies import Reply
from feedspider.read.substitutes.any import onward_from_index


def reply_after_error(caught: Caught, turn: Turn) -> Reply | None:
    """None if the error is a fault in some code, and no failure to fetch."""
    error, request = caught.value, caught.request  # type: ignore[attr-defined]
    if isinstance(error, Declined):
        return Reply(turn.job.url, failure=error.failure, wait=error.wait)
    if isinstance(error, IgnoreRequest):
        return Reply(turn.job.url, failure=Failure.IGNORED)
    has_failed = REPLY in request.meta and type(error).__module__ == "scrapy.exceptions"
    return turn.sent if has_failed and turn.sent and turn.sent.failure else None


def failure_or_redirect(reply: Reply, as_page: bool = False) -> Failed | Redirect | None:
    """None if the reply has a body to read."""
    if reply.failure:
        return Failed(reply.failure, reply.status, reply.wait, reply.requested)
    if reply.location:
        return Redirect(reply.location, reply.permanent, tuple(reply.cookies))
    return onward_from_index(reply) if as_page else None
