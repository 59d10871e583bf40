"""A site's outcome. "none" is said only of a site whose promising pages have all been read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from feedspider.model.failures import NOT_THERE, Failure
from feedspider.model.feeds import Listing, State
from feedspider.model.rows import SiteSummary, Verdict
from feedspider.model.sites import SiteRecord, SiteState, Stop, Tenant
from feedspider.web.tenants import path_of

_BY_FAILURE = {
    Failure.BLOCKED: Verdict.BLOCKED,
    Failure.RATE_LIMITED: Verdict.BLOCKED,
    Failure.BLOCKLISTED: Verdict.BLOCKED,
    Failure.IGNORED: Verdict.BLOCKED,
    Failure.BARRED: Verdict.BARRED,
    Failure.GONE: Verdict.GONE,
    Failure.PARKED: Verdict.GONE,
}
_DEAD_ENDS = NOT_THERE | {Failure.DNS, Failure.GONE}


class Shortfall(NamedTuple):
    """Why the look at a site is not a whole one."""

    verdict: Verdict
    detail: str = ""


def summary_of(
    record: SiteRecord, subdomains: Sequence[SiteRecord], feeds: Sequence[Listing], more_subdomains: bool = False
) -> SiteSummary:
    pages = sum(each.state.pages for each in (record, *subdomains))
    summary = SiteSummary(
        record.site,
        Verdict.HUB,
        "",
        pages,
        tuple(feeds),
        links_queued=record.links_queued,
        visited=record.state.visited,
    )
    if record.state.hub_listing:
        return summary
    shortfalls = filter(None, (_shortfall(record), *_shortfalls_below(subdomains)))
    short = min(shortfalls, key=lambda each: each.verdict is Verdict.NONE, default=None)  # an early stop is the least
    if not short and more_subdomains:
        short = Shortfall(Verdict.CAPPED, "it has more subdomains than are kept")
    outcome, detail = _with_feeds(short) if summary.listed else _without_feeds(short, feeds)
    best = max((record, *subdomains), key=lambda each: each.state.substitute_merit).state.substitute
    return replace(summary, outcome=outcome, detail=detail, substitute=_substitute(feeds, best))


def _substitute(feeds: Sequence[Listing], best: str) -> str:
    """The one that is followed, or else the best that the crawl has noted; none if the site has a feed."""
    if any(feed.is_listed for feed in feeds):
        return ""
    followed = (feed.url for feed in feeds if feed.is_substitute and feed.works and not feed.failures)
    return min(followed, default=best)


def summary_of_tenant(record: SiteRecord, folder: str, tenant: Tenant, feeds: Sequence[Listing]) -> SiteSummary:
    short = Shortfall(_verdict_of(tenant.failure), str(tenant.failure)) if tenant.failure else _shortfall(record)
    best = record.state.substitute
    is_found = any(feed.is_listed for feed in feeds)
    outcome, detail = _with_feeds(short) if is_found else _without_feeds(short, feeds)
    return SiteSummary(
        record.site + folder.rstrip("/"),
        outcome,
        detail,
        record.state.pages,
        tuple(feeds),
        visited=record.state.visited,
        substitute=_substitute(feeds, best if best and path_of(best).startswith(folder) else ""),
    )


def by_way_of(moved: SiteSummary, url: str, target: SiteSummary) -> SiteSummary:
    """A site that redirects stands for the one that it leads to."""
    return replace(
        moved,
        outcome=Verdict.FOUND if moved.outcome is Verdict.FOUND else target.outcome,
        detail="; ".join(filter(None, (f"redirects to {target.site}", target.detail))),
        pages=target.pages,
        feeds=tuple({feed.id: feed for feed in moved.feeds + target.feeds}.values()),
        substitute=moved.substitute or target.substitute,
        beyond=moved.beyond + target.beyond,
        moved_to=(url, *target.moved_to),
    )


def _with_feeds(short: Shortfall | None) -> tuple[Verdict, str]:
    if not short or short.verdict is Verdict.NOT_VISITED:
        return Verdict.FOUND, ""
    why = short.detail if short.verdict is Verdict.NONE else f"{short.verdict}: {short.detail}"
    return Verdict.FOUND, f"there may be more ({why})"


def _without_feeds(short: Shortfall | None, feeds: Sequence[Listing]) -> tuple[Verdict, str]:
    feeds = [feed for feed in feeds if not feed.is_substitute]
    unverified = [(feed.failure, feed.url) for feed in feeds if feed.state is State.UNVERIFIED and feed.failure]
    if short and short.verdict is Verdict.CAPPED and not unverified:
        return short.verdict, f"no sign of a working feed so far; {short.detail}"
    if short and (short.verdict is not Verdict.NONE or not unverified):
        return short
    if unverified:
        failure, url = min(unverified)
        return _verdict_of(failure), f"it names a feed that could not be verified ({failure}): {url}"
    return Verdict.NONE, "it names only feeds that are dead, removed or for comments" if feeds else ""


def _verdict_of(failure: Failure) -> Verdict:
    return _BY_FAILURE.get(failure, Verdict.UNREACHABLE)


def _shortfall(record: SiteRecord) -> Shortfall | None:
    site = record.state
    if site.failure and not site.pages_read:
        return Shortfall(_verdict_of(site.failure), str(site.failure))
    if _has_stopped(record):
        return _stopped(record)
    if not site.pages_read:
        went_round = site.redirects and not record.links_queued and not record.has_jobs
        return Shortfall(Verdict.UNREACHABLE, str(Failure.REDIRECTS)) if went_round else Shortfall(Verdict.NOT_VISITED)
    if record.links_queued or record.has_jobs:
        detail = f"to be tried again: {site.failure}" if site.failure else "work is still queued"
        return Shortfall(Verdict.UNFINISHED, detail)
    return _missed_on_the_way(site)


def _has_stopped(record: SiteRecord) -> bool:
    """After an early stop, a job that is left may still find a feed, and the reading then goes on."""
    site = record.state
    has_links_left = record.links_queued > 0 or site.gave_way
    return site.stop is not None and has_links_left and not (site.stop is Stop.EARLY and record.has_jobs)


def _stopped(record: SiteRecord) -> Shortfall:
    site = record.state
    left = f"pages read: {site.pages}; links left: {'dropped' if site.gave_way else record.links_queued}"
    if site.stop is not Stop.EARLY:
        return Shortfall(Verdict.CAPPED, left)
    early = Shortfall(Verdict.NONE, f"stopped early, since no link looked promising; {left}")
    return _missed_on_the_way(replace(site, dropped=False)) or early


def _missed_on_the_way(site: SiteState) -> Shortfall | None:
    if site.set_aside:
        return Shortfall(Verdict.UNFINISHED, "some of its work was set aside")
    if site.dropped:
        return Shortfall(Verdict.CAPPED, "it has more links or candidates than are followed")
    if site.withheld:
        return Shortfall(Verdict.BARRED, "it bars an address that may lead to feeds")
    if site.blocked:
        return Shortfall(Verdict.BLOCKED, f"requests refused: {site.blocked}")
    if site.failed:
        return Shortfall(Verdict.UNREACHABLE, f"requests that kept failing: {site.failed}")
    if site.nofollow >= site.pages_read:
        return Shortfall(Verdict.BARRED, "its pages are marked nofollow")
    if site.barred > site.pages_read:
        return Shortfall(Verdict.BARRED, f"links barred: {site.barred}")
    return None


def _shortfalls_below(subdomains: Sequence[SiteRecord]) -> Iterator[Shortfall]:
    for record in sorted(subdomains, key=lambda each: each.site):
        site = record.state
        # A subdomain that no longer exists, or only redirects, hides nothing.
        is_dead_end = not site.pages_read and (site.failure in _DEAD_ENDS or site.moved_to)
        if not is_dead_end and (short := _shortfall(record)):
            verdict = Verdict.UNFINISHED if short.verdict is Verdict.NOT_VISITED else short.verdict
            yield Shortfall(verdict, f"{record.site}: {short.detail or short.verdict}")
