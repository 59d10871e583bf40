"""How long to wait after a failure that may pass."""

from feedspider.web.replies import TLS_FAILURES, Failure, Reply
from feedspider.work import Ack, Kind

WAITS = (2, 10, 300, 1800, 3 * 3600, 86400, 7 * 86400)
PAGE_TRIES = 3
CANDIDATE_TRIES = 6
_LONGEST_UNASKED_HOLD = 600

# These seldom pass within seconds, and a crawl should not wait for every dead name that it meets.
_FIRST_STEP = dict.fromkeys(TLS_FAILURES, 3) | {
    Failure.DNS: 3,
    Failure.TIMEOUT: 1,
    Failure.PRIVATE: 5,
    Failure.PARKED: 5,
}


def backoff(earlier_tries: int, failure: Failure) -> int:
    return WAITS[min(earlier_tries + _FIRST_STEP.get(failure, 0), len(WAITS) - 1)]


def pace(ack: Ack, reply: Reply, delay: float) -> None:
    """Set how long the lane rests after this job."""
    if not reply.requested:
        ack.slow = 0
        return
    ack.rest, lease = delay, ack.lease
    # A poll's 503 is about that feed; its host's other feeds go on.
    about_the_host = lease.on_behalf or (lease.job.kind is Kind.HEAD and reply.wait)
    if reply.failure is Failure.RATE_LIMITED or (reply.failure is Failure.UNAVAILABLE and about_the_host):
        failures = (
            lease.feed.polling.failures + 1 if lease.job.kind is Kind.POLL and lease.feed and lease.feed.polling else 0
        )
        unasked = min(backoff(max(lease.job.tries, lease.facts.fails, failures), reply.failure), _LONGEST_UNASKED_HOLD)
        if reply.failure is Failure.UNAVAILABLE and "#" in lease.lane:
            ack.slow = max(ack.slow, reply.wait or unasked)  # one blog's trouble is not the platform's
        else:
            ack.hold = reply.wait or unasked
