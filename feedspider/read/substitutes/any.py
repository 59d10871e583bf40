"""Read whatever stands in for a feed: a sitemap, WordPress's API, or a page's list of articles."""

import re
from dataclasses import replace

from feedspider.model.answers import Redirect
from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.feeds import PAGE
from feedspider.model.replies import Reply
from feedspider.read.articles.page import needs_javascript, read_articles
from feedspider.read.feeds.parse import parse_feed
from feedspider.read.sniff import GZIP, Body, sniff
from feedspider.read.substitutes import wordpress
from feedspider.read.substitutes.sitemaps import Index, read_sitemap
from feedspider.web.urls import host_of, split


def read_substitute(reply: Reply) -> ParsedFeed | Failure:
    """A real feed will do too."""
    match sniff(reply.body, reply.content_type):
        case Body.HTML:
            return _read_page(reply)
        case Body.JSON_LIST:
            return wordpress.read_posts(reply)
        case Body.SITEMAP:
            found = read_sitemap(reply)
            return Failure.NO_LIST if isinstance(found, Index) else found
    return parse_feed(reply.body, reply.url, reply.charset)


def _read_page(reply: Reply) -> ParsedFeed | Failure:
    """A page with no list is given without entries if it has a better source."""
    found, api = read_articles(reply), wordpress.posts_address(reply)
    if not isinstance(found, Failure):
        return replace(found.feed, better_source=api)
    if found is Failure.TOO_LARGE:
        return found
    if api:
        return ParsedFeed(PAGE, host_of(reply.url), reply.url, "", 0, [], better_source=api)
    return Failure.NEEDS_SCRIPT if needs_javascript(reply) else Failure.NO_LIST


def onward_from_index(reply: Reply) -> Redirect | None:
    """An index of sitemaps stands for its news sitemap, or its only one. One with a number may have a successor."""
    may_be_one = reply.body.startswith(GZIP) or b"sitemapindex" in reply.body[:5000]
    found = read_sitemap(reply) if may_be_one else None
    if not isinstance(found, Index):
        return None
    target = found.news or (found.sitemaps[0] if len(found.sitemaps) == 1 else "")
    return Redirect(target, permanent=not re.search(r"\d", split(target)[1])) if target else None
