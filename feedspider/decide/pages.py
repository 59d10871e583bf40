"""What follows from fetching a page of a site."""

from msgspec.structs import replace

from feedspider.decide import habits, harvest, redirects, tenants
from feedspider.decide.origins import next_origin
from feedspider.decide.waits import backoff
from feedspider.model.answers import Answer, Failed, Html, Opml, Redirect
from feedspider.model.failures import NO_CONNECTION, NOT_THERE, PASSING, Failure
from feedspider.model.finds import Finds, Link, Way
from feedspider.model.jobs import NewJob, Page, Verify
from feedspider.model.outcomes import Context, Fate, Outcome
from feedspider.model.sites import SiteState
from feedspider.read.pages.addresses import Look, look_of
from feedspider.read.pages.hubs import is_hub_listing
from feedspider.read.pages.scoring import HOME, START
from feedspider.web.places import place_of, url_key
from feedspider.web.urls import split

PAGE_TRIES = 3
_ABOUT_THE_SITE = PASSING | {Failure.PARKED, Failure.PRIVATE}


def after_page(job: Page, context: Context, got: Answer, now: int) -> Outcome:
    site = replace(context.site, visited=now)
    if isinstance(got, Html) and got.finds.refresh and _only_forwards(got.finds):
        forwarded = _redirected(job, _charged(site), Redirect(got.finds.refresh), now)
        return replace(forwarded, links=[*forwarded.links, *got.finds.links])
    if job.as_written and _disproves_the_habit(job, got):
        again = Link(job.as_written, job.worth, False, job.groups, job.found_on, forced=True, tries=1)
        return Outcome(site=replace(site, redirects=site.redirects + 1), fetched=harvest.fetched_by(job), links=[again])
    match got:
        case Html(finds) | Opml(finds):
            outcome = harvest.page_read(job.url, context, finds, now, is_start=job.worth >= START)
        case Redirect():
            outcome = _redirected(job, site, got, now)
        case Failed():
            outcome = _failed(job, site, got)
    if site.hub_listing and is_hub_listing(split(job.url)[1], site.hub_listing):
        return replace(outcome, for_this_round=True)
    if folder := tenants.folder_begun_by(job, site):
        return tenants.after_start_page(job, folder, got, outcome, site)
    return outcome


def _disproves_the_habit(job: Page, got: Answer) -> bool:
    if isinstance(got, Redirect):
        return got.target == job.as_written
    return isinstance(got, Failed) and got.failure in NOT_THERE


def _only_forwards(finds: Finds) -> bool:
    return len(finds.links) < 4 and not finds.candidates


def _charged(site: SiteState) -> SiteState:
    return replace(site, pages=site.pages + 1, stop=None)


def _redirected(job: Page, site: SiteState, redirect: Redirect, now: int) -> Outcome:
    site = replace(site, redirects=site.redirects + 1)
    there = place_of(redirect.target)
    is_within = there.site == place_of(job.url).site
    # A page that is left to wait for another site's turn may never be read.
    is_promised = job.found_on and not is_within and not there.skipped
    if not site.hub_listing and (look_of(redirect.target) is Look.FEED or is_promised):
        return _redirected_to_a_candidate(job, site, redirect, now)
    needs_cookie = redirect.target in (job.url, *job.route.via) or job.route.cookies or redirect.cookies
    if needs_cookie and is_within and (again := redirects.follow(job, redirect, now)):
        return replace(again, site=_at_origin_of(redirect.target, site))
    return _moved_within(job, site, redirect.target) if is_within else _moved_away(job, site, redirect.target)


def _redirected_to_a_candidate(job: Page, site: SiteState, redirect: Redirect, now: int) -> Outcome:
    route = redirects.route_after(job, redirect, now)
    found_on = job.found_on or job.url
    jobs = [NewJob(Verify(url=redirect.target, route=route, way=Way.ANCHOR, found_on=found_on))] if route else []
    has_left = place_of(redirect.target).site != place_of(job.url).site
    if has_left and not site.pages_read and split(job.url)[1] == "/":
        site = replace(site, moved_to=redirect.target)
    return Outcome(site=site, fetched=harvest.fetched_by(job), jobs=jobs, links=_front_page(job, site))


def _at_origin_of(target: str, site: SiteState) -> SiteState:
    origin = split(target)[0]
    if origin == site.origin:
        return site
    return replace(site, origin=origin, earlier_origin=site.origin if site.pages_read else "")


def _moved_within(job: Page, site: SiteState, target: str) -> Outcome:
    # After a move to https or to www, the same path must not look as if it had been fetched.
    is_same_path = url_key(target) == url_key(job.url) and target != job.url
    return Outcome(
        site=habits.learnt(_at_origin_of(target, site), job.url, target),
        fetched=() if is_same_path else (split(job.url)[1],),
        links=[Link(target, job.worth, groups=job.groups, found_on=job.found_on, forced=True, tries=job.tries)],
    )


def _moved_away(job: Page, site: SiteState, target: str) -> Outcome:
    path = split(job.url)[1]
    is_seed = not site.pages_read and job.worth >= START and not site.hub_listing
    if not site.pages_read and (is_seed or path == "/"):
        site = replace(site, moved_to=target)
    links = _front_page(job, site)
    if not is_seed and not place_of(target).skipped:
        links.append(Link(target, min(job.worth, HOME), found_on=job.found_on))
    return Outcome(site=site, fetched=(path,), links=links, seed_moves_to=target if is_seed else "")


def _front_page(job: Page, site: SiteState) -> list[Link]:
    """The first link to a site is often old and deep, and its fate says little of the site's."""
    origin, path = split(job.url)
    if site.pages_read or site.hub_listing or path == "/" or place_of(job.url).is_tenant:
        return []
    return [Link(origin + "/", job.worth, groups=job.groups, forced=True)]


def _failed(job: Page, site: SiteState, failed: Failed) -> Outcome:
    failure = failed.failure
    if failure in NOT_THERE and not site.pages_read and split(job.url)[1] == "/":
        site, has_another = next_origin(site, failure)  # https is often left to a server's default site
        if has_another:
            return Outcome(fate=Fate.KEEP, site=site)
    if site.earlier_origin and failure in NO_CONNECTION:
        # One page has redirected to an origin that does not work. The others are still at the old one.
        site = replace(site, origin=site.earlier_origin, earlier_origin="", failed=site.failed + 1)
        return Outcome(site=site, fetched=harvest.fetched_by(job))
    return _failed_for_now(job, site, failed) if failure in _ABOUT_THE_SITE else _failed_for_good(job, site, failed)


def _failed_for_good(job: Page, site: SiteState, failed: Failed) -> Outcome:
    match failed.failure:
        case Failure.BARRED if job.found_on:
            site = replace(site, withheld=site.withheld + 1)
        case Failure.BARRED:
            site = replace(site, barred=site.barred + 1)
        case Failure.BLOCKED:
            site = replace(site, blocked=site.blocked + 1)
        case Failure.TOO_LARGE:
            site = replace(site, failed=site.failed + 1)
    if not site.pages_read:
        site = replace(site, failure=failed.failure)
    links = _front_page(job, site)
    return Outcome(site=_charged(site) if failed.requested else site, fetched=harvest.fetched_by(job), links=links)


def _failed_for_now(job: Page, site: SiteState, failed: Failed) -> Outcome:
    failure = failed.failure
    if not site.tried_origins or site.failure in (None, Failure.DNS):  # the first telling cause, not the last
        site = replace(site, failure=failure)
    if not site.pages_read and failure in NO_CONNECTION:
        site, has_another = next_origin(site, failure)
        if has_another:
            return Outcome(fate=Fate.KEEP, site=site)
    front_page = _front_page(job, site)
    if failure is Failure.SERVER and (site.pages_read or front_page):  # one broken page
        return _tried_again_later(job, _charged(site), front_page)
    wait = max(backoff(site.failures_in_a_row, failure), failed.wait)
    site = replace(site, failures_in_a_row=site.failures_in_a_row + 1)
    # It is not this page's fault if the site has never answered, or if no request could be made.
    if not site.pages_read or not (failed.status or failure in (Failure.TIMEOUT, Failure.BROKEN)):
        return Outcome(fate=Fate.KEEP, wait=wait, site=site)
    return replace(_tried_again_later(job, site, []), wait=wait)


def _tried_again_later(job: Page, site: SiteState, links: list[Link]) -> Outcome:
    if job.tries + 1 >= PAGE_TRIES:
        return Outcome(site=replace(site, failed=site.failed + 1), fetched=harvest.fetched_by(job), links=links)
    again = Link(job.url, max(job.worth // 2, 1), False, job.groups, job.found_on, forced=True, tries=job.tries + 1)
    return Outcome(site=site, links=[*links, again])
