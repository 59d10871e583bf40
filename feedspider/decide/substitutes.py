"""Choosing what to follow on a site that has no feed."""

import dataclasses
import re
from collections.abc import Sequence

from msgspec.structs import replace

from feedspider.decide.identity import bare
from feedspider.decide.patience import NEWSY
from feedspider.model.entries import WORDPRESS_API, ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.feeds import Feed
from feedspider.model.finds import DECLARED, Finds, Way
from feedspider.model.jobs import Job, NewJob, Page, PageRead, Poll, Read, Route, Scout, Verify
from feedspider.model.outcomes import Context, Outcome
from feedspider.model.sites import SiteState
from feedspider.read.articles.newsroom import is_an_articles_path
from feedspider.web.places import place_of
from feedspider.web.urls import absolute, split

USUAL_SITEMAPS = ("news-sitemap.xml", "sitemap_news.xml", "sitemap-news.xml", "sitemap_index.xml")
_PAGES_LOOKED_AT, _GOOD_ENOUGH = 6, 90
_LIVELY_SITEMAP, _STALE_SITEMAP = 101, 1  # as merits; a page's is at most 100
_LIVELY_SECONDS = 30 * 86400
_HOLDS_POSTS = re.compile(
    r"/(?:posts?|articles?|archives?|notes|writings?|essays|updates|podcasts?)(?:/|\.html|/index\.html)?$"
)


def takes_a_page(job: Job, feed: Feed | None) -> bool:
    if isinstance(job, Verify | Read):
        return job.as_page
    return isinstance(job, Poll) and feed is not None and feed.is_substitute


def is_worth_a_look(job: Page, context: Context, finds: Finds) -> bool:
    """Whether to seek a list of articles on a page that the crawl has read anyway."""
    site = context.site
    if site.has_feed or site.pages_looked_at >= _PAGES_LOOKED_AT or place_of(job.url).platform:
        return False
    if site.substitute_merit >= _GOOD_ENOUGH or (site.pages_looked_at and len(finds.links) < 2):  # new ones, that is
        return False
    if not site.pages_read and any(each.way in DECLARED for each in finds.candidates):
        return False  # that feed will most likely work
    return _may_be_a_newsroom(job)


def _may_be_a_newsroom(job: Page) -> bool:
    if job.found_on or is_an_articles_path(split(job.url)[1]):  # the first is a page for subscribing
        return False
    return job.worth >= NEWSY or _HOLDS_POSTS.search(job.url) is not None


def with_prospect(site: SiteState, url: str, merit: int) -> SiteState:
    return replace(site, substitute=url, substitute_merit=merit) if merit > site.substitute_merit else site


def after_a_look(site: SiteState, url: str, finds: Finds) -> SiteState:
    if finds.newsroom is None:
        return site
    return with_prospect(replace(site, pages_looked_at=site.pages_looked_at + 1), url, finds.newsroom)


def scouts_for(page: str, finds: Finds) -> list[NewJob]:
    urls = filter(None, (absolute(url, page) for url in finds.sitemaps))
    return [NewJob(Scout(url=url), once=f"scout {url}") for url in urls]


def last_scouts(start: str, site: SiteState) -> list[NewJob]:
    """For `find --substitutes`: the start page, which may have declared a feed that is dead, and the usual sitemaps."""
    if site.substitute_merit >= _LIVELY_SITEMAP:
        return []
    sitemaps = [Scout(url=f"{site.origin}/{name}") for name in USUAL_SITEMAPS]
    return [NewJob(job) for job in (Scout(url=site.origin + split(start)[1], may_be_page=True), *sitemaps)]


def merit_of_sitemap(parsed: ParsedFeed, now: int) -> int:
    """Nothing for a plain one, which cannot tell an article from any other page."""
    if not any(entry.title for entry in parsed.entries):
        return 0
    return _LIVELY_SITEMAP if parsed.entries[0].published > now - _LIVELY_SECONDS else _STALE_SITEMAP


def following(url: str, page: str) -> Verify:
    return Verify(url=url, way=Way.SUBSTITUTE, found_on=page, as_page=True)


def page_read(parsed: ParsedFeed) -> PageRead:
    return PageRead(parsed.title, tuple(entry.url for entry in parsed.entries[:20]))


def better_source_first(job: Verify, parsed: ParsedFeed) -> Outcome | None:
    if not parsed.better_source or job.page:
        return None
    route = Route((*job.route.via, job.url))
    return Outcome(
        jobs=[NewJob(replace(job, url=parsed.better_source, route=route, fallbacks=(job.url,), page=page_read(parsed)))]
    )


def as_the_page_calls_it(job: Verify, parsed: ParsedFeed) -> ParsedFeed | Failure:
    """What came of trying a page's better source, or of going back to the page. All else passes unchanged."""
    if not job.page:
        return parsed
    if not job.fallbacks:
        return parsed if parsed.entries else Failure.NO_LIST
    return dataclasses.replace(parsed, title=job.page.title) if is_better(parsed, job.page) else Failure.NO_LIST


def is_better(parsed: ParsedFeed, page: PageRead) -> bool:
    """The API must give what the page lists, which may be another kind of post, or only some."""
    if parsed.generator != WORDPRESS_API or not parsed.entries:
        return False
    listed, newest = set(map(bare, page.links)), _links(parsed)[: len(page.links)]
    return 4 * len(listed.intersection(newest)) >= 3 * len(newest)


def _links(parsed: ParsedFeed) -> Sequence[str]:
    return [bare(entry.url) for entry in parsed.entries]
