"""Find the feed or the site that a user means."""

from feedspider.errors import WrongCall
from feedspider.model.feeds import Feed
from feedspider.model.rows import SiteSummary, Verdict
from feedspider.queries.sites import Summaries
from feedspider.read.lists.rows import address
from feedspider.store.connection import Store
from feedspider.store.records import Records
from feedspider.web.places import place_of


def look_up(store: Store, text: str) -> Feed | SiteSummary | None:
    """`text` is a feed's id, any of its addresses, or an address on a site."""
    row = address(text)
    if feed := Records(store).at(row.url) if row else Records(store).get(text):
        return feed
    if not row:
        raise WrongCall(f"{text} is neither an address nor the id of a feed")
    site = next(Summaries(store).of([place_of(row.url).site], with_subdomains=True))
    is_known = site.feeds or site.is_seed or site.links_queued or site.outcome is not Verdict.NOT_VISITED
    return site if is_known else None
