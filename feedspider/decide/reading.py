"""What follows from fetching a page of a feed for `read`."""

from msgspec.structs import replace

from feedspider.decide import redirects
from feedspider.decide.waits import backoff
from feedspider.model.answers import Failed
from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import PASSING
from feedspider.model.jobs import NewJob, Read, Route
from feedspider.model.outcomes import Outcome
from feedspider.read.feeds.paging import older_page

_TRIES = 3
_LONGEST_WAIT = 30  # someone is waiting


def tried_again(job: Read, failed: Failed) -> Outcome | None:
    wait = max(backoff(job.tries, failed.failure), failed.wait)
    if failed.failure not in PASSING or job.tries + 1 >= _TRIES or wait > _LONGEST_WAIT:
        return None
    return Outcome(jobs=[NewJob(replace(redirects.from_the_start(job), tries=job.tries + 1), wait=wait)])


def going_back(job: Read, parsed: ParsedFeed) -> Outcome | None:
    url = older_page(parsed, job.url)
    return Outcome(jobs=[NewJob(replace(job, url=url, route=Route(), tries=0))]) if url else None
