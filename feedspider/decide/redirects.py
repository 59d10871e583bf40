"""Following a redirect, for every kind of job."""

from typing import TypeVar

from msgspec.structs import replace

from feedspider.model.answers import Redirect
from feedspider.model.jobs import Job, NewJob, Route
from feedspider.model.outcomes import Outcome
from feedspider.web.cookies import remembered
from feedspider.web.places import url_key

MAX_REDIRECTS = 8

J = TypeVar("J", bound=Job)


def route_after(job: Job, redirect: Redirect, now: int, most: int = MAX_REDIRECTS) -> Route | None:
    """None if the redirects go round, or on for too long. Coming back with a new cookie is not going round."""
    via = (*job.route.via, job.url)
    cookies = remembered(job.route.cookies, job.url, redirect.cookies, now)
    goes_round = via.count(redirect.target) > bool(cookies)
    if goes_round or len(via) > most:
        return None
    moves = redirect.permanent or url_key(redirect.target) == url_key(job.url)
    return Route(via, job.route.lasting or ("" if moves else job.url), cookies)


def follow(job: Job, redirect: Redirect, now: int) -> Outcome | None:
    """The same job at the new address, or None if it must not be followed."""
    route = route_after(job, redirect, now)
    return Outcome(jobs=[NewJob(replace(job, url=redirect.target, route=route))]) if route else None


def from_the_start(job: J) -> J:
    return replace(job, url=job.first_url, route=Route())
