"""How long to wait: after a failure that may pass, and between requests."""

from feedspider.model.failures import TLS_FAILURES, Failure
from feedspider.model.jobs import Job, LinkCheck, Poll
from feedspider.model.outcomes import Context, Pace, RateLimitRule
from feedspider.model.replies import Reply
from feedspider.web.places import place_of

WAITS = (2, 10, 300, 1800, 3 * 3600, 86400, 7 * 86400)
_LONGEST_UNASKED_HOLD = 600
# A site's own back-off is not enough: on a platform or a shared server, each 429 is another site's first.
RATE_LIMIT = RateLimitRule(steps=(0, *(2**n for n in range(2, 12)), 3600), memory=86400, domains=3, window=60)

# These seldom pass within seconds, and a crawl should not wait for every dead name that it meets.
_FIRST_STEP = {
    **dict.fromkeys((Failure.DNS, *TLS_FAILURES), 3),
    Failure.TIMEOUT: 1,
    Failure.PRIVATE: 5,
    Failure.PARKED: 5,
}


def backoff(earlier_tries: int, failure: Failure) -> int:
    return WAITS[min(earlier_tries + _FIRST_STEP.get(failure, 0), len(WAITS) - 1)]


def pace_after(job: Job, context: Context, reply: Reply, delay: float, crawl_delay: float = 0) -> Pace:
    if not reply.requested:
        return Pace()
    slow = crawl_delay if crawl_delay > delay else 0
    if not reply.failure or not _asks_for_a_pause(job, context, reply):
        return Pace(rest=delay, slow=slow, is_served=_is_served(reply))
    pause = reply.wait or min(backoff(_earlier_failures(job, context), reply.failure), _LONGEST_UNASKED_HOLD)
    if reply.failure is Failure.UNAVAILABLE and place_of(job.url).platform:
        return Pace(rest=delay, slow=max(slow, pause))  # one blog's trouble is not the platform's
    rule = RATE_LIMIT if reply.failure is Failure.RATE_LIMITED else None
    return Pace(rest=delay, hold=pause, slow=slow, rate_limit=rule)


def _is_served(reply: Reply) -> bool:
    """Servers that refuse all else often still give robots.txt, and redirects."""
    return 0 < reply.status < 500 and not reply.location and not reply.url.endswith("/robots.txt")


def _asks_for_a_pause(job: Job, context: Context, reply: Reply) -> bool:
    """A poll's 503 is about that feed, and its host's other feeds go on."""
    if reply.failure is Failure.UNAVAILABLE:
        return context.view is not None or (isinstance(job, LinkCheck) and reply.wait > 0)
    return reply.failure is Failure.RATE_LIMITED


def _earlier_failures(job: Job, context: Context) -> int:
    if isinstance(job, Poll) and context.feed:
        return context.feed.failures + 1
    return max(job.tries, context.site.failures_in_a_row)
