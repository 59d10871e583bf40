"""Turn what a page or an OPML file holds into links and jobs."""

import dataclasses
from collections import Counter

from msgspec.structs import replace

from feedspider.decide import substitutes, topics
from feedspider.decide.habits import spellings
from feedspider.decide.tenants import part_of
from feedspider.model.finds import DECLARED, MAX_CANDIDATES, OFFERED, Candidate, Finds, Link, Way
from feedspider.model.jobs import NewJob, Page, Priority, Verify
from feedspider.model.outcomes import Context, Outcome
from feedspider.model.sites import SiteState
from feedspider.model.views import Terms
from feedspider.read.pages.scoring import ARTICLE, BASE, DULL, LISTING
from feedspider.web.places import place_of
from feedspider.web.urls import split

PATIENCE = 10  # after this many refusals on a site, only candidates that it declares or lists are tried
FAMILY_PATIENCE = 3
TOPIC_PATIENCE = 2
_SAMPLING_PAGES = 2
_WAY_RANKS = {Way.LINK_TAG: 1, Way.HEADER: 1, Way.PLATFORM: 2, Way.LISTING: 3}
_OTHER_WAYS, _LONG_SHOTS = 4, 5
_WANTED_BONUS = 200


def fetched_by(job: Page | Verify) -> tuple[str, str]:
    return job.url, split(job.url)[1]


def page_read(url: str, context: Context, finds: Finds, now: int, is_start: bool = False) -> Outcome:
    """A page of the site has been read, whichever job fetched it."""
    links = _links(url, finds, context.view.terms if context.view else Terms())
    own = split(url)[0] + "/"
    kept = [link for link in links if link.score > context.least_worth or not link.url.startswith(own)]
    site = replace(
        context.site,
        visited=now,
        pages=context.site.pages + 1,
        pages_read=context.site.pages_read + 1,
        dropped=context.site.dropped or finds.truncated or len(kept) < len(links),
        nofollow=context.site.nofollow + finds.nofollow,
        stop=None,  # a run with higher caps has taken it up
        failure=None,
        failures_in_a_row=0,
        untried_origins=(),
        tried_origins=(),
        earlier_origin="",
    )
    jobs = candidate_jobs(url, context, _with_folders_feed(finds, context.site), is_start)
    site, jobs = substitutes.after_a_look(site, url, finds), jobs + substitutes.scouts_for(url, finds)
    if not context.site.has_feed and not finds.candidates and context.site.pages_read < _SAMPLING_PAGES:
        kept = _with_a_sample_article(kept, own)
    return Outcome(site=site, fetched=(url, *spellings(split(url)[1])), links=kept, jobs=jobs)


def _with_folders_feed(finds: Finds, site: SiteState) -> Finds:
    if not finds.folder or not site.feed_name:
        return finds
    return dataclasses.replace(
        finds, candidates=[*finds.candidates, Candidate(finds.folder + site.feed_name, Way.GUESS)]
    )


def _with_a_sample_article(links: list[Link], own: str) -> list[Link]:
    """Some sites declare their feed only on their articles, so one goes before the plain pages."""
    sample = next((link for link in links if DULL < link.score <= ARTICLE and link.url.startswith(own)), None)
    return [*links, sample._replace(score=BASE)] if sample else links


def _links(page: str, finds: Finds, terms: Terms) -> list[Link]:
    links = [link._replace(found_on=page) if link.to_feeds else link for link in finds.links]
    if wanted := terms.include + terms.require:  # these must not be dropped as a site's worst
        links = [_favoured(link) if any(term in link.url.lower() for term in wanted) else link for link in links]
    return links


def _favoured(link: Link) -> Link:
    return link._replace(score=min(link.score + _WANTED_BONUS, LISTING))


def candidate_jobs(page: str, context: Context, finds: Finds, is_start: bool = False) -> list[NewJob]:
    named = _first_of_each(finds.candidates)
    guesses = {} if context.owner.offers_feed else _first_of_each(finds.guesses)
    family_sizes = Counter((each.family, each.says_feed) for each in named.values())
    # One more than a site may have, so that the frontier sees the excess.
    chosen = list(named.values())[: MAX_CANDIDATES + 1] + [each for url, each in guesses.items() if url not in named]
    jobs, part = [], part_of(page, context.site, is_start)
    for position, candidate in enumerate(chosen):
        job = verify_job(candidate, page, guess=candidate.url not in named and context.view is not None)
        is_listed = finds.listing and candidate.way is Way.TEXT
        job = _sparing(job, candidate, context, named=is_listed or (is_start and topics.is_named_by(page, job.url)))
        if candidate.family:
            priority = Priority(_LONG_SHOTS, -family_sizes[candidate.family, candidate.says_feed], position)
        else:
            priority = Priority(_WAY_RANKS.get(candidate.way, _OTHER_WAYS), 0, position)
        jobs.append(NewJob(job, priority, once=_once(candidate) + part if context.view else ""))
    return jobs


def _first_of_each(candidates: list[Candidate]) -> dict[str, Candidate]:
    """The first way to an address is the most telling."""
    by_url: dict[str, Candidate] = {}
    for candidate in candidates:
        by_url.setdefault(candidate.url, candidate)
    return by_url


def _once(candidate: Candidate) -> str:
    """Declaring a feed that was only linked before makes it the site's own, so that is worth a job too."""
    if candidate.way in DECLARED:
        return f"declared {candidate.url}"
    return f"{'offered' if candidate.way in OFFERED else 'linked'} {candidate.url}"


def verify_job(candidate: Candidate, page: str, guess: bool) -> Verify:
    forms = dict.fromkeys(filter(None, (_at_own_origin(candidate.url, page), candidate.url, candidate.as_written)))
    url, *fallbacks = forms
    family, patience = _family_of(candidate)
    return Verify(
        url=url,
        way=candidate.way,
        found_on=page,
        fallbacks=tuple(fallbacks),
        long_shot=bool(candidate.family),
        family=family,
        patience=patience,
        guess=guess,
    )


def _sparing(job: Verify, candidate: Candidate, context: Context, named: bool) -> Verify:
    """A likely twin waits to see whether it is needed, and a family of topics is given up once it is known."""
    if named:
        job = replace(job, named=True)
    if not context.view or context.view.thorough or job.way is Way.LISTING:
        return job
    if candidate.spare:
        return replace(job, spare=True, guess=True)
    family = "" if named or job.guess or job.long_shot else topics.family_to_give_up(job.url)
    return replace(job, spare=True, family=family[-80:], patience=TOPIC_PATIENCE) if family else job


def _at_own_origin(url: str, page: str) -> str:
    """The page's own origin is known to answer, and needs no redirect and no other robots.txt."""
    is_downgrade = url.startswith("https:") and page.startswith("http:")
    if is_downgrade or place_of(url).site != place_of(page).site:
        return url
    return split(page)[0] + split(url)[1]


def _family_of(candidate: Candidate) -> tuple[str, int]:
    """The name under which its refusal is counted, and how many refusals it will bear."""
    if candidate.family and candidate.way in (Way.LISTING, Way.TEXT):
        return ("", 0) if candidate.says_feed else (candidate.family[-80:], FAMILY_PATIENCE)
    if candidate.family:
        return "long shots", PATIENCE
    return ("anchors", PATIENCE) if candidate.way is Way.ANCHOR else ("", 0)
