"""What an answer to a request for robots.txt means."""

from typing import NamedTuple

from feedspider.decide import redirects
from feedspider.decide.waits import backoff
from feedspider.model.answers import Redirect
from feedspider.model.failures import PASSING, Failure
from feedspider.model.finds import Way
from feedspider.model.jobs import Compare, Job, Page, Poll, Read, Recheck, RobotsHop, Verify
from feedspider.model.outcomes import Context
from feedspider.model.replies import Reply
from feedspider.web import robots
from feedspider.web.urls import split

PATH = "/robots.txt"


class Ruling(NamedTuple):
    """One of the three is given."""

    rules: str | None = None
    failure: Failure | None = None  # nothing may be fetched for now
    hop: RobotsHop | None = None


def is_exempt(job: Job, context: Context) -> bool:
    """What a user has subscribed to is fetched as a feed reader would fetch it."""
    match job:
        case Verify():
            return job.way is Way.HAND
        case Read():
            return job.by_hand
        case Compare(by_hand=True):
            return True
        case Poll() | Recheck() | Compare():
            return bool(context.feed and context.feed.by_hand)
    return isinstance(job, RobotsHop)


def ruling_of(asked: RobotsHop, reply: Reply, now: int) -> Ruling:
    failure = reply.failure
    if failure is Failure.SERVER:
        return Ruling(failure=Failure.ROBOTS_DOWN)
    is_refused_with_5xx = failure is Failure.BLOCKED and reply.status >= 500
    if is_refused_with_5xx or failure in PASSING or failure in (Failure.PARKED, Failure.PRIVATE):
        return Ruling(failure=failure)
    if failure:
        return Ruling(rules="")
    if not reply.location:
        return Ruling(rules=robots.our_rules(reply.body))
    redirect = Redirect(reply.location, cookies=tuple(reply.cookies))
    route = redirects.route_after(asked, redirect, now, most=robots.MAX_REDIRECTS)
    return Ruling(hop=RobotsHop(url=reply.location, route=route)) if route else Ruling(rules="")


def origins_ruled_by(asked: RobotsHop) -> list[str]:
    """Each whose robots.txt the redirects have passed through."""
    return [origin for origin, path in map(split, (*asked.route.via, asked.url)) if path == PATH]


def seconds_to_remember(job: Job, failure: Failure, asked_wait: float) -> float:
    """For how long other jobs should be spared a failure of robots.txt. A page's site has a back-off of its own."""
    if isinstance(job, Page):
        return 0
    # After a redirect: long enough for the job that waits to come and see it.
    return max(60 if isinstance(job, RobotsHop) else backoff(job.tries, failure) / 2, asked_wait)
