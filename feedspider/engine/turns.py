"""A leased job on its way through Scrapy."""

from dataclasses import dataclass

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from feedspider.model.failures import Failure
from feedspider.model.jobs import Job
from feedspider.model.outcomes import Context
from feedspider.model.replies import Reply
from feedspider.store.leases import Lease

TURN = "feedspider_turn"  # in a request's meta


@dataclass(slots=True, eq=False)
class Turn:
    """One turn in a lane. Any request that a middleware makes in the job's place is part of it."""

    lease: Lease
    job: Job
    context: Context
    address: str = ""  # of the server at which it has a slot
    sent: Reply | None = None  # the last answer from the network, which sets the lane's rest
    crawl_delay: float = 0
    sitemaps: tuple[str, ...] = ()  # from robots.txt
    is_over_cap: bool = False  # a candidate is fetched all the same, but is not read if it proves to be a page


def turn_of(request: Request) -> Turn | None:
    """None for a request that does not come from the frontier."""
    return request.meta.get(TURN)


class Declined(IgnoreRequest):
    """One of our middlewares will not have the request made."""

    def __init__(self, failure: Failure, wait: float = 0) -> None:
        super().__init__(str(failure))
        self.failure, self.wait = failure, wait
