"""What follows from a look at a site whose feed has died."""

from feedspider.decide import harvest, redirects
from feedspider.decide.patience import NEWSY
from feedspider.decide.substitutes import following
from feedspider.model.answers import Answer, Html, Redirect
from feedspider.model.feeds import Listing
from feedspider.model.finds import Finds
from feedspider.model.jobs import Duty, NewJob, Search
from feedspider.model.outcomes import Context, Outcome
from feedspider.read.pages.scoring import HOME
from feedspider.web.places import place_of
from feedspider.web.tenants import folder_of
from feedspider.web.urls import split

_LISTINGS_READ, _NEWSROOMS_READ = 3, 2


def searches_for(feed: Listing) -> list[NewJob]:
    pages = {page for page in (feed.site_url, feed.found_page) if page and place_of(page).site in feed.own_sites}
    if feed.is_substitute:  # its own page is what has failed
        pages = {split(page)[0] + folder_of(feed.found_page or split(page)[0] + "/") for page in pages}
    return [NewJob(Search(url=page, for_substitute=feed.is_substitute), duty=Duty.REPAIR) for page in sorted(pages)]


def after_search(job: Search, context: Context, got: Answer, now: int) -> Outcome:
    match got:
        case Redirect():
            return redirects.follow(job, got, now) or Outcome()
        case Html(finds):
            further = _further_searches(job, finds)
            chosen = [NewJob(following(job.url, job.found_on or job.url))] if finds.newsroom and not further else []
            return Outcome(jobs=further + chosen + harvest.candidate_jobs(job.url, context, _best(job, finds)))
    return Outcome()


def _further_searches(job: Search, finds: Finds) -> list[NewJob]:
    if job.found_on:
        return []
    links = sorted(finds.links, key=lambda link: -link.score)
    searches = [Search(url=link.url, found_on=job.url) for link in links if link.to_feeds][:_LISTINGS_READ]
    if job.for_substitute:
        own = [
            link for link in links if NEWSY <= link.score < HOME and place_of(link.url).site == place_of(job.url).site
        ]
        searches += [Search(url=link.url, found_on=job.url, for_substitute=True) for link in own[:_NEWSROOMS_READ]]
    return list(map(NewJob, searches))


def _best(job: Search, finds: Finds) -> Finds:
    """Guesses are made only from the first page, and only if it names nothing."""
    return Finds(candidates=finds.candidates) if finds.candidates or job.found_on else finds
