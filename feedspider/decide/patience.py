"""When to stop reading a site: the less a link promises, the sooner."""

from feedspider.model.jobs import Page
from feedspider.model.outcomes import Context
from feedspider.read.pages.scoring import BASE, DULL, HOME
from feedspider.read.pages.words import Lead

NEWSY = BASE + Lead.NEWS - 40  # the least worth of a link to a newsroom
_DEEP = BASE + Lead.PEOPLE - 40

# A link of at least this worth is read until so many pages in a row have led to no feed: on a site that has yielded a
# feed, and on one that has not.
_PATIENCE = (
    (HOME - 160, (50, 50)),  # listings of feeds, and front pages
    (NEWSY, (14, 24)),  # newsrooms, blogs and editions
    (_DEEP, (12, 22)),  # departments, labs and people
    (BASE - 40, (8, 14)),  # the rest of the menus
    (DULL + 1, (2, 10)),  # articles
    (DULL, (0, 6)),
)
# These are large, and have feeds deep down.
_LARGE, _LARGE_FACTOR = frozenset({"edu", "gov", "mil"}), 2


def is_unpromising(job: Page, context: Context) -> bool:
    """The job is the site's best link, so this says that nothing promising is left."""
    site, view = context.site, context.view
    if not view or view.thorough or site.hub_listing or job.route.via or not site.pages_read:
        return False
    with_feed, without = next((patience for worth, patience in _PATIENCE if job.worth >= worth), (0, 0))
    patience = with_feed if site.has_feed and site.tenants < 2 else without
    if job.worth >= _DEEP and not _LARGE.isdisjoint(job.groups):
        patience = without * _LARGE_FACTOR
    return job.worth < HOME and site.pages - site.fruitful_at >= patience + 2 * max(site.tenants - 1, 0)
