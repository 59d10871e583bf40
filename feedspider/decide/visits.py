"""When a site is looked at again."""

from feedspider.model.rows import SiteSummary, Verdict
from feedspider.model.sites import SiteState, Stop
from feedspider.model.views import CrawlView

FRESH_SECONDS = 30 * 86400
_HUB_PAGES_REMEMBERED = 50_000
_NO_ANSWER = (Verdict.BLOCKED, Verdict.BARRED, Verdict.UNREACHABLE, Verdict.GONE)


def is_no_answer(site: SiteSummary, now: float) -> bool:
    """Whether `find` should not go by this visit."""
    return site.outcome in _NO_ANSWER or 0 < site.visited < now - FRESH_SECONDS


def needs_a_new_visit(site: SiteState, view: CrawlView | None) -> bool:
    """The run wants to go on from links that are gone; or a hub's memory of its releases has grown too long."""
    if site.hub_listing:
        return site.pages_read > _HUB_PAGES_REMEMBERED
    if not view or not site.gave_way:
        return False
    return view.thorough if site.stop is Stop.EARLY else view.max_pages > site.pages
