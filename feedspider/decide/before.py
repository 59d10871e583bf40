"""Reasons not to make a job's request."""

from msgspec.structs import replace

from feedspider.decide.patience import is_unpromising
from feedspider.decide.tenants import page_cap
from feedspider.model.answers import Failed
from feedspider.model.failures import Failure
from feedspider.model.feeds import State
from feedspider.model.finds import Link, Way
from feedspider.model.jobs import Job, LinkCheck, Page, Scout, Verify
from feedspider.model.outcomes import Context, Fate, Outcome
from feedspider.model.sites import SiteState, Stop
from feedspider.model.views import Terms
from feedspider.read.pages.scoring import SPARE, START
from feedspider.web.places import place_of, url_key

_SPARE_REDIRECTS = 10


def needless(job: Job, context: Context) -> Outcome | None:
    """The outcome of a job that this run should not do, or not yet."""
    if context.view and context.view.terms and not allows(context.view.terms, job, context.site):
        return Outcome(fate=Fate.PASS_OVER)
    match job:
        case LinkCheck() if context.is_settled:
            return Outcome()
        case Page() if is_unpromising(job, context):
            return stopped(context, Stop.EARLY)
        case Scout():
            return Outcome() if context.owner.has_feed else _waiting_for_the_others(job, context)
        case Verify():
            return _needless_candidate(job, context)
    return None


def _waiting_for_the_others(job: Job, context: Context) -> Outcome | None:
    """One of the site's other candidates may make it needless."""
    return Outcome(fate=Fate.LEAVE) if context.owner_is_busy and not job.route.via else None


def allows(terms: Terms, job: Job, site: SiteState) -> bool:
    """What a matching page offers as its feeds matches too. Seeds and hubs need only escape `exclude`."""
    if not isinstance(job, Page | Verify):
        return True
    if terms.excludes(job.url):
        return False
    is_exempt = isinstance(job, Page) and (job.worth >= START or bool(site.hub_listing))
    return is_exempt or terms.are_met(job.url) or (bool(job.found_on) and terms.are_met(job.found_on))


def _needless_candidate(job: Verify, context: Context) -> Outcome | None:
    is_given_up = bool(job.patience) and context.refusals >= job.patience
    if (job.guess and context.owner.offers_feed) or (job.spare and is_given_up):
        return Outcome(links=_left_for_a_thorough_run(job, context))
    if job.guess and (waiting := _waiting_for_the_others(job, context)):
        return waiting
    if is_given_up:
        return Outcome(owner=replace(context.owner, dropped=True))
    return Outcome() if _has_been_refused(job, context) else None


def _has_been_refused(job: Verify, context: Context) -> bool:
    return context.is_settled and not (context.feed or job.fallbacks or job.as_page)


def _left_for_a_thorough_run(job: Verify, context: Context) -> list[Link]:
    is_own = job.spare and not context.feed and place_of(job.url).site == context.owner_name
    return [Link(job.url, SPARE, found_on=job.found_on)] if is_own else []


def is_known(job: Verify, context: Context) -> bool:
    """Whether the catalogue has all that a request for the candidate could tell."""
    feed = context.feed
    if not feed:
        return False
    if context.is_settled and not job.as_page:
        return True
    if feed.state is State.REMOVED:
        return job.way is not Way.HAND
    # https is preferred, but only once it is seen to work.
    is_upgrade = job.url.startswith("https:") and feed.url.startswith("http:") and url_key(job.url) == url_key(feed.url)
    return feed.works and not is_upgrade


def cap_reached(context: Context, hub_pages: int) -> Stop | None:
    """A domain lies within one lane, so no count can change between this check and the page's charge."""
    site, view = context.site, context.view
    if not view:
        return None
    cap = hub_pages if site.hub_listing else page_cap(site, view.max_pages)
    if site.pages >= cap or site.redirects >= cap + _SPARE_REDIRECTS:
        return Stop.SITE_CAP
    is_exempt = context.seed_groups is not None or site.hub_listing
    return Stop.DOMAIN_CAP if context.domain_pages >= view.max_domain_pages and not is_exempt else None


def stopped(context: Context, stop: Stop) -> Outcome:
    return Outcome(fate=Fate.LEAVE, site=replace(context.site, stop=stop))


def postponed(job: Job, context: Context, failed: Failed) -> Outcome:
    """After a failure that says nothing about the site."""
    is_barred_by_us = failed.failure is Failure.BLOCKLISTED and isinstance(job, Page)
    site = replace(context.site, failure=failed.failure) if is_barred_by_us else None
    return Outcome(fate=Fate.KEEP, wait=failed.wait, site=site)
