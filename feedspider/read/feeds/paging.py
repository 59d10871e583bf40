"""Where a feed keeps its older entries."""

from w3lib.url import add_or_replace_parameter, url_query_parameter

from feedspider.model.entries import WORDPRESS_API, ParsedFeed
from feedspider.model.feeds import PAGE, SITEMAP


def older_page(feed: ParsedFeed, url: str) -> str:
    """The address that follows `url`, or nothing if the feed has no known way back."""
    if feed.older_page:
        return feed.older_page.partition("#")[0]
    if feed.format in (PAGE, SITEMAP):
        return _counted_on(url, "page", 1) if feed.generator == WORDPRESS_API else ""
    if _is_wordpress(feed, url):
        return _counted_on(url, "paged", 1)
    if "blogger" in feed.generator or "/feeds/posts/" in url:
        return _counted_on(url, "start-index", len(feed.entries))  # it may give fewer than it is asked for
    return ""


def _is_wordpress(feed: ParsedFeed, url: str) -> bool:
    """Many hide their generator, but not their ids or their address."""
    has_its_ids = any("/?p=" in entry.id for entry in feed.entries[:3])
    has_its_address = url.partition("?")[0].endswith(("/feed/", "/feed/atom/")) or "feed=rss2" in url
    return "wordpress" in feed.generator or has_its_ids or has_its_address


def _counted_on(url: str, parameter: str, step: int) -> str:
    now_at = url_query_parameter(url, parameter) or "1"
    return add_or_replace_parameter(url, parameter, str(int(now_at) + step)) if now_at.isdecimal() else ""
