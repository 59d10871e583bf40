"""What follows from fetching an address that may be a feed."""

from msgspec.structs import replace

from feedspider.decide import harvest, redirects
from feedspider.decide.ownership import twin_at
from feedspider.decide.waits import backoff
from feedspider.model.answers import Answer, Failed, Html, Opml, Redirect
from feedspider.model.failures import BUSY, LISTLESS, PASSING, Failure
from feedspider.model.feeds import Kind, Listing, Sighting, Sign, State
from feedspider.model.finds import DECLARED, OFFERED, Finds, Way
from feedspider.model.jobs import Compare, NewJob, Page, Recheck, Snapshot, Verify
from feedspider.model.outcomes import Context, Outcome, Streak
from feedspider.model.sites import SiteState
from feedspider.web.places import place_of
from feedspider.web.tenants import is_language
from feedspider.web.urls import split

CANDIDATE_TRIES = 6
_NO_FEED_AT_ALL = (*LISTLESS, Failure.NOT_FEED, Failure.NOT_TEXT, Failure.PRIVATE, Failure.IGNORED)
_FILES_IN_ANY_FOLDER = ("index.xml", "rss.xml", "feed.xml", "atom.xml")
_WITHHELD = (Failure.BARRED, Failure.BLOCKED, Failure.TOO_LARGE)


def as_candidate(job: Page | Verify) -> Verify:
    """A page may turn out to be a feed."""
    if isinstance(job, Verify):
        return job
    return Verify(url=job.url, route=job.route, way=Way.ANCHOR if job.found_on else Way.CRAWL, found_on=job.found_on)


def sighting_of(job: Verify) -> Sighting:
    url = job.lasting_url
    aliases = tuple(dict.fromkeys(each for each in (*job.route.via, job.url) if each != url))
    return Sighting(url, job.way, job.found_on, aliases, job.tier, job.named, job.archive, job.groups)


def _is_at_home(job: Verify) -> bool:
    return place_of(job.url).domain == place_of(job.found_on or job.url).domain


def may_be_any_page(job: Verify) -> bool:
    """Whether it is no surprise if the candidate is one of the site's pages."""
    return _is_at_home(job) and job.way not in DECLARED and job.way is not Way.PLATFORM


def is_worth_reading(job: Verify, context: Context, is_over_cap: bool) -> bool:
    """For a candidate that has turned out to be a page."""
    if not context.view or job.guess or is_over_cap:
        return False
    return _is_at_home(job) or job.way is Way.ANCHOR


def after_candidate(job: Verify, context: Context, got: Answer, now: int) -> Outcome:
    """For all answers but a feed."""
    match got:
        case Redirect():
            return redirects.follow(job, got, now) or _failed(job, context, Failed(Failure.REDIRECTS))
        case Opml(finds) if job.way not in (Way.OPML, Way.HAND):
            return Outcome(fetched=harvest.fetched_by(job), jobs=harvest.candidate_jobs(job.url, context, finds))
        case Opml():
            return _failed(job, context, Failed(Failure.NOT_FEED))
        case Html(finds):
            return _was_a_page(job, context, finds, now)
        case Failed():
            return _failed(job, context, got)


def not_a_feed(job: Verify) -> Failed:
    """A page where a declared feed should be is the site's way of saying "not found"."""
    return Failed(Failure.MISSING if job.way in DECLARED else Failure.NOT_FEED)


def _was_a_page(job: Verify, context: Context, finds: Finds, now: int) -> Outcome:
    if may_be_any_page(job) or (_is_at_home(job) and finds.listing):
        return replace(harvest.page_read(job.url, context, finds, now), streak=Streak.LONGER if job.patience else None)
    outcome = _failed(job, context, not_a_feed(job))
    if finds.listing and place_of(job.found_on).site == context.owner_name:  # it keeps its listing on another domain
        listed = harvest.candidate_jobs(job.url, context, Finds(candidates=finds.candidates))
        return replace(outcome, jobs=[*outcome.jobs, *listed])
    return outcome


def _failed(job: Verify, context: Context, failed: Failed) -> Outcome:
    failure, first = failed.failure, redirects.from_the_start(job)
    if job.fallbacks and (job.page or (failure not in BUSY and failure is not Failure.BARRED)):
        return Outcome(jobs=[NewJob(replace(first, url=job.fallbacks[0], fallbacks=job.fallbacks[1:]))])
    if _is_worth_another_try(job, failure):
        again = NewJob(replace(first, tries=job.tries + 1), wait=max(backoff(job.tries, failure), failed.wait))
        # What the user gave is on record meanwhile.
        return Outcome(
            jobs=[again], unverified=_record(job, failure, State.UNVERIFIED) if job.way is Way.HAND else None
        )
    state = _state_to_record(job, failure)
    return Outcome(
        fetched=(job.url,),
        owner=_owner_after_refusal(job, context.owner, failure),
        streak=Streak.LONGER if job.patience else None,
        unverified=_record(job, failure, state) if state else None,
    )


def _is_worth_another_try(job: Verify, failure: Failure) -> bool:
    if failure is Failure.SERVER and (job.guess or job.long_shot):  # some answer 500 to every path they do not know
        return False
    return failure in PASSING and job.tries + 1 < CANDIDATE_TRIES


def _record(job: Verify, failure: Failure, state: State) -> Sighting:
    return replace(sighting_of(job), failure=failure, state=state)


def _is_surmised(job: Verify) -> bool:
    return job.long_shot or job.way in (Way.GUESS, Way.PLATFORM)


def _state_to_record(job: Verify, failure: Failure) -> State | None:
    """Only what someone has said to be a feed is worth a record."""
    if _is_surmised(job) or failure in _NO_FEED_AT_ALL:
        return None
    if failure in _WITHHELD:
        return State.UNVERIFIED
    return State.DEAD if job.way in DECLARED or job.way in (Way.LISTING, Way.HAND) else None


def _owner_after_refusal(job: Verify, owner: SiteState, failure: Failure) -> SiteState:
    """A refusal that leaves no record must still keep the site's outcome from being "none"."""
    if _is_surmised(job):
        if failure is Failure.BARRED and job.way is not Way.GUESS:
            return replace(owner, withheld=owner.withheld + 1)
        if failure is Failure.BLOCKED and job.way is not Way.GUESS:
            return replace(owner, blocked=owner.blocked + 1)
    elif failure in PASSING and job.way in OFFERED:
        return replace(owner, failed=owner.failed + 1)
    return owner


def after_feed(job: Page | Verify, context: Context, feed: Listing, now: int, is_new: bool = False) -> Outcome:
    """The address serves a feed that the catalogue now has."""
    if isinstance(job, Page):
        site = context.site if context.site.pages_read else replace(context.site, failure=None, visited=now)
        return Outcome(site=_after_a_yield(site, job, feed, is_new), fetched=harvest.fetched_by(job))
    owner = context.owner
    if context.owner_name in feed.sites:
        owner = _after_a_yield(owner, job, feed, is_new)
    is_one_edition = job.way is Way.GUESS and is_language(split(job.url)[1].split("/")[1])
    if feed.is_listed and not feed.topic_sign and job.way in OFFERED and not is_one_edition:
        owner = replace(owner, offers_feed=True)
    streak = Streak.LONGER if feed.kind is Kind.TOPIC and job.spare else Streak.ENDED
    return Outcome(fetched=harvest.fetched_by(job), owner=owner, streak=streak if feed.works and job.patience else None)


def _after_a_yield(site: SiteState, job: Page | Verify, feed: Listing, is_new: bool) -> SiteState:
    """On a later visit the feeds are known, and the site must still be read as far as before."""
    if not feed.is_listed or feed.topic_sign is Sign.CLEAR:
        return site
    name = split(job.url)[1][1:]
    site = replace(site, has_feed=True, feed_name=name if name in _FILES_IN_ANY_FOLDER else site.feed_name)
    return replace(site, fruitful_at=site.pages) if is_new or job.url == feed.url else site


def recheck_first(job: Page | Verify, twin: Listing) -> Outcome:
    return Outcome(jobs=[NewJob(Recheck(url=twin.url, feed=twin.id, then=as_candidate(job)))])


def comparison_for(job: Verify, feed: Listing) -> Outcome | None:
    """`add` of a twin's address has both read now, to see whether they are still one."""
    twin = twin_at(feed, job.url)
    if job.way is not Way.HAND or not twin:
        return None
    compare = Compare(url=twin.url, feed=feed.id, by_hand=True, tier=job.tier)
    return Outcome(jobs=[NewJob(Recheck(url=feed.url, feed=feed.id, then=compare))])


def after_recheck(job: Recheck, snapshot: Snapshot) -> Outcome:
    return Outcome(jobs=[NewJob(replace(job.then, rechecked=(*job.then.rechecked, snapshot)))])
