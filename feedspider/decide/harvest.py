"""Turn what a page or an OPML file holds into links and jobs."""

from collections import Counter
from functools import partial

from feedspider.model.finds import DECLARED, OFFERED, Candidate, Finds, Link, Way
from feedspider.read.lists.opml import outlines
from feedspider.read.pages import scoring
from feedspider.read.pages.hubs import read_hub
from feedspider.read.pages.memory import AnchorMemory
from feedspider.read.pages.page import read_page
from feedspider.web import groups
from feedspider.web.places import groups_of, place_of
from feedspider.web.replies import Reply
from feedspider.web.text import decode
from feedspider.web.urls import normalise, split
from feedspider.work import Ack, Job, Kind, NewJob, View

REFUSALS = 10  # after this many on a site, only candidates that it declares or lists are tried
FAMILY_REFUSALS = 3
_MOST = 2001  # one more than a site may have, so that the frontier sees the excess
_RANKS = {Way.LINK_TAG: 1, Way.HEADER: 1, Way.PLATFORM: 2, Way.LISTING: 3}


def read(ack: Ack, reply: Reply, memory: AnchorMemory) -> Finds:
    lease = ack.lease
    if lease.facts.hub:
        return read_hub(reply, lease.facts.hub)
    if not lease.on_behalf:
        return read_page(reply)
    # A listing inherits from the page that links to it, so the same anchor counts anew on a page of another group.
    context = lease.job.site, lease.view, groups_of(reply.url)
    return read_page(
        reply,
        first=not lease.facts.read,
        worth=lease.worth,
        unseen=partial(memory.unseen, context, reply.url),
    )


def read_opml(reply: Reply) -> Finds:
    urls = (normalise(outline.feed, reply.url) for outline in outlines(decode(reply.body)) if outline.feed)
    return Finds(candidates=[Candidate(url, Way.OPML) for url in urls if url])


def queue_candidates(ack: Ack, finds: Finds, page: str) -> None:
    lease, origin, site = ack.lease, split(page)[0], place_of(page).site
    ways: dict[str, Candidate] = {}
    for candidate in finds.candidates:  # the first way to an address is the most telling
        ways.setdefault(candidate.url, candidate)
    guesses = [
        guess for guess in {guess.url: guess for guess in reversed(finds.guesses)}.values() if guess.url not in ways
    ]
    families = Counter(map(_family_of, ways.values()))
    for order, candidate in enumerate([*list(ways.values())[:_MOST], *reversed(guesses)]):
        url, way, family = candidate.url, candidate.way, _family_of(candidate)
        job = Job(Kind.CANDIDATE, url, found_by=way, found_on=page, guess=url not in ways and lease.on_behalf)
        if (
            place_of(url).site == site
            and not url.startswith(origin + "/")
            and (origin[:5] == "https" or url[:5] != "https")
        ):
            # The page's own origin is known to answer, and needs no redirect and no other robots.txt.
            job.url, job.fallback = origin + split(url)[1], url
        job.fallback = candidate.as_written or job.fallback
        if family and way in (Way.LISTING, Way.TEXT):
            job.family, job.limit = family[-80:], 0 if candidate.says_feed else FAMILY_REFUSALS
        elif family or way is Way.ANCHOR:
            job.family, job.limit = "?" * bool(family), REFUSALS
        rank = (10 + 1000 // families[family] if family else _RANKS.get(way, 4)) * 10_000 + order
        # Declaring a feed that was only linked before makes it the site's own, so that is worth a job too.
        once = f"{'declared' if way in DECLARED else 'offered' if way in OFFERED else 'linked'} {url}"
        ack.jobs.append(NewJob(job, lease.owner, rank=rank, once=once if lease.on_behalf else ""))


def _family_of(candidate: Candidate) -> str:
    """Those that say they are feeds are counted apart, so that their fate does not decide their look-alikes'."""
    return f"{candidate.family} named" if candidate.says_feed else candidate.family


def queue_links(ack: Ack, finds: Finds, page: str, view: View) -> None:
    inherited, terms = groups_of(page) & groups.NEWS.bit, view.include + view.require
    own, floor = split(page)[0] + "/", ack.lease.facts.floor
    dropped = finds.truncated
    for link in finds.links:
        if terms and any(term in link.url.lower() for term in terms):  # or it might be dropped as one of the worst
            link = link._replace(score=min(link.score + 200, scoring.LISTING))
        if link.score <= floor and link.url.startswith(own):  # the frontier would only drop it
            dropped = True
        else:
            ack.links.append(link._replace(groups=inherited, found_on=page) if link.to_feeds else link)
    if dropped:
        ack.facts["dropped"] = 1


def moved_link(ack: Ack, target: str) -> Link:
    """The link that takes the place of a page which redirects."""
    lease = ack.lease
    worth, mask = divmod(lease.score, groups.MASKS)
    within = place_of(target).site == lease.job.site
    if "#" in lease.path:
        target += "#" + lease.path.partition("#")[2]
    return Link(
        target,
        worth if within else min(worth, scoring.HOME),
        groups=mask if within else 0,
        found_on=lease.job.found_on,
        forced=within,
    )
