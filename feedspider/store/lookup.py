"""Find the feed or the site that a user means."""

from feedspider.decide.verdicts import NOT_VISITED, SiteRow
from feedspider.errors import WrongCall
from feedspider.model.feeds import Feed
from feedspider.read.lists.rows import address
from feedspider.store.catalogue import Catalogue
from feedspider.store.connection import Store
from feedspider.store.sites import Sites
from feedspider.web.places import place_of


def look_up(store: Store, text: str) -> tuple[Feed | None, SiteRow | None]:
    """`text` is a feed's id, any of its addresses, or an address on a site."""
    catalogue, row = Catalogue(store), address(text)
    if feed := catalogue.at(row.url) if row else catalogue.get(text):
        return feed, None
    if not row:
        raise WrongCall(f"{text} is neither an address nor the id of a feed")
    site = next(Sites(store).rows([place_of(row.url).site], with_subdomains=True))
    return None, site if site.feeds or site.is_seed or site.queued or site.outcome != NOT_VISITED else None
