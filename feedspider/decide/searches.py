"""What follows from a look at a site whose feed has died."""

from feedspider.decide import harvest, redirects
from feedspider.model.answers import Answer, Html, Redirect
from feedspider.model.feeds import Listing
from feedspider.model.finds import Finds
from feedspider.model.jobs import Duty, NewJob, Search
from feedspider.model.outcomes import Context, Outcome
from feedspider.web.places import place_of

_LISTINGS_READ = 3


def searches_for(feed: Listing) -> list[NewJob]:
    pages = {page for page in (feed.site_url, feed.found_on) if page and place_of(page).site in feed.own_sites}
    return [NewJob(Search(url=page), duty=Duty.REPAIR) for page in sorted(pages)]


def after_search(job: Search, context: Context, got: Answer, now: int) -> Outcome:
    match got:
        case Redirect():
            return redirects.follow(job, got, now) or Outcome()
        case Html(finds):
            return Outcome(
                jobs=_further_searches(job, finds) + harvest.candidate_jobs(job.url, context, _best(job, finds))
            )
    return Outcome()


def _further_searches(job: Search, finds: Finds) -> list[NewJob]:
    if job.found_on:
        return []
    listings = sorted((link for link in finds.links if link.to_feeds), key=lambda link: -link.score)
    return [NewJob(Search(url=link.url, found_on=job.url)) for link in listings[:_LISTINGS_READ]]


def _best(job: Search, finds: Finds) -> Finds:
    """Guesses are made only from the first page, and only if it names nothing."""
    return Finds(candidates=finds.candidates) if finds.candidates or job.found_on else finds
