"""Find the feed or the site that a user means."""

from feedspider.errors import WrongCall
from feedspider.model.feeds import Feed, Listing
from feedspider.model.rows import SiteSummary, Verdict
from feedspider.queries.sites import Summaries
from feedspider.read.lists.rows import address
from feedspider.store.connection import Store
from feedspider.store.records import Records
from feedspider.store.seeds import Seeds
from feedspider.web.places import lineage, place_of
from feedspider.web.tenants import WHOLE_HOST, path_of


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


def feeds_of_site(store: Store, url: str) -> list[Listing] | None:
    """Its own, and not those that it only declares or copies. None unless `url` is just a site, or a seed's folder."""
    place, folder = place_of(url), path_of(url)
    is_whole = place.host + folder.rstrip("/") == place.site or folder == WHOLE_HOST
    feed_there = Records(store).at(url)
    if "?" in url or not (is_whole or folder in Seeds(store).folders(place.site)):
        return None
    if feed_there and feed_there.polling and not is_whole:
        return None
    feeds = next(Summaries(store).of([place.site], with_subdomains=True)).feeds
    own = [feed for feed in feeds if any(place.site in lineage(site) for site in _homes(feed))]
    return own if is_whole else [feed for feed in own if _lies_under(feed, folder)]


def _homes(feed: Listing) -> tuple[str, ...]:
    return place_of(feed.url).site, *feed.own_sites[:1]


def _lies_under(feed: Listing, folder: str) -> bool:
    return any(path_of(url).startswith(folder) for url in (feed.url, feed.site_url) if url)
