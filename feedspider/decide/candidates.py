"""What follows from fetching an address that may be a feed."""

from msgspec.structs import replace

from feedspider.decide.admission import Sighting
from feedspider.decide.pages import mark_done
from feedspider.decide.waits import CANDIDATE_TRIES, backoff
from feedspider.model.feeds import Listing
from feedspider.model.finds import DECLARED, OFFERED, Way
from feedspider.web.cookies import remembered
from feedspider.web.places import url_key
from feedspider.web.replies import MAX_REDIRECTS, PASSING, Failure, Reply
from feedspider.work import Ack, Job, Kind, NewJob


def next_hop(job: Job, reply: Reply) -> Job | None:
    """The job that follows a redirect, or None if they go round or on for too long."""
    via = [*job.via, job.url]
    cookies = remembered(job.cookies, job.url, reply.cookies)
    if len(via) > MAX_REDIRECTS or via.count(reply.location) > bool(cookies):
        return None
    moves = reply.permanent or url_key(reply.location) == url_key(job.url)
    return replace(job, url=reply.location, via=via, cookies=cookies, address=job.address or ("" if moves else job.url))


def follow(ack: Ack, reply: Reply) -> bool:
    """Queue the redirect's target. If there is none to queue, the reply gets a failure."""
    if hop := next_hop(ack.lease.job, reply):
        ack.jobs.append(NewJob(hop, ack.lease.owner, rank=0))
    else:
        reply.failure = Failure.REDIRECTS
    return hop is not None


def try_again(ack: Ack, reply: Reply, failure: Failure) -> bool:
    """Queue another try if one is worth making."""
    job, owner = ack.lease.job, ack.lease.owner
    first = replace(job, url=job.via[0], via=[], cookies=(), address="") if job.via else job
    if job.fallback and failure not in (Failure.RATE_LIMITED, Failure.UNAVAILABLE, Failure.BARRED):
        ack.jobs.append(NewJob(replace(first, url=job.fallback, fallback=""), owner))
        return True
    # Some servers answer 500 to every path that they do not know.
    long_shot = failure is Failure.SERVER and (job.guess or job.family)
    if failure not in PASSING or long_shot or job.tries + 1 >= CANDIDATE_TRIES:
        return False
    wait = max(backoff(job.tries, failure), reply.wait)
    ack.jobs.append(NewJob(replace(first, tries=job.tries + 1), owner, wait=wait))
    return True


def refused(ack: Ack, failure: Failure) -> str:
    """Note a candidate that is no working feed. Returns the state to record it in, if it is worth a record."""
    job = ack.lease.job
    if job.kind is Kind.PAGE:
        mark_done(ack)
        ack.charge = True
        return ""
    ack.done = ack.done or [job.url]
    if job.limit:
        ack.owner_tally.append(f"miss:{job.family}")
    if job.family or job.found_by in (Way.GUESS, Way.PLATFORM):
        if job.found_by != Way.GUESS and failure in (Failure.BARRED, Failure.BLOCKED):
            ack.owner_tally.append("withheld" if failure is Failure.BARRED else "blocked")
        return ""
    if failure in (Failure.BARRED, Failure.BLOCKED, Failure.TOO_LARGE):
        return "unverified"
    if job.found_by == Way.HAND and ack.jobs:  # it is to be tried again
        return "unverified"
    if job.found_by == Way.HAND:
        return "" if failure in (Failure.NOT_FEED, Failure.NOT_TEXT, Failure.PRIVATE) else "dead"
    if failure in PASSING and job.found_by in OFFERED:
        ack.owner_tally.append("failed")
    named = job.found_by in DECLARED or job.found_by == Way.LISTING
    return "dead" if named and failure not in (Failure.NOT_FEED, Failure.NOT_TEXT, Failure.PRIVATE) else ""


def accepted(ack: Ack, feed: Listing) -> None:
    job = ack.lease.job
    mark_done(ack)
    if feed.works and job.limit:
        ack.owner_facts[f"miss:{job.family}"] = ""
    if feed.works and feed.kind != "comments" and job.found_by in OFFERED:
        ack.owner_facts["offers"] = 1  # the site's guesses are needless now
    if job.kind is Kind.PAGE and not ack.lease.facts.read:  # its seed is a feed
        ack.facts["failure"] = ""


def sighting_of(job: Job) -> Sighting:
    url = job.address or job.url
    way = job.found_by or (Way.ANCHOR if job.found_on else Way.CRAWL)
    return Sighting(url, [each for each in (*job.via, job.url) if each != url], way, job.found_on, job.tier)
