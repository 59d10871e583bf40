"""What follows from asking for the status of an entry's link."""

from msgspec.structs import replace

from feedspider.model.jobs import LinkCheck, NewJob
from feedspider.model.outcomes import Outcome

_HEAD_REFUSED = (400, 403, 405, 501)


def asked_with_get(job: LinkCheck, status: int) -> Outcome | None:
    """None if the status is the link's own, and not the server's dislike of HEAD."""
    if job.method == "HEAD" and status in _HEAD_REFUSED:
        return Outcome(jobs=[NewJob(replace(job, method="GET"))])
    return None
