"""News sitemaps, plain ones, and their indexes."""

import re
import zlib
from typing import NamedTuple

from feedspider.model.entries import MAX_TITLE, Entry, ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.feeds import SITEMAP
from feedspider.model.replies import Reply
from feedspider.read.feeds.dates import moment_of
from feedspider.read.feeds.fields import names
from feedspider.read.feeds.xmltree import Element, tree_of
from feedspider.read.sniff import GZIP
from feedspider.web.html import plain_line
from feedspider.web.text import decode
from feedspider.web.urls import absolute, host_of, split

MAX_URLS, MAX_BYTES, MAX_TAGS = 50_000, 50 * 2**20, 1_500_000

_ROOT = re.compile(r"<(?:\w+:)?(urlset|sitemapindex)[\s>]")
_NEWS_NAME = re.compile(r"(?<![a-z])g?(?:oogle)?news(?!letter)|sitemapnews|newssitemap")


class Index(NamedTuple):
    sitemaps: list[str]  # the latest first

    @property
    def news(self) -> str:
        return next(filter(is_named_for_news, self.sitemaps), "")


def is_named_for_news(url: str) -> bool:
    return _NEWS_NAME.search(split(url)[1].lower()) is not None


def read_sitemap(reply: Reply) -> ParsedFeed | Index | Failure:
    """A body that has been cut short gives what it holds."""
    try:
        body = zlib.decompressobj(31).decompress(reply.body, MAX_BYTES + 1) if reply.body[:2] == GZIP else reply.body
    except zlib.error:
        return Failure.BROKEN
    if len(body) > MAX_BYTES or body.count(b"<") > MAX_TAGS or body.count(b"loc>") > 8 * MAX_URLS:
        return Failure.TOO_LARGE
    text = decode(body, reply.charset)
    start = _ROOT.search(text, 0, 32_000)
    root = tree_of(text[start.start() :]).root if start else None
    if not start or root is None:
        return Failure.NOT_FEED
    if len(root) > MAX_URLS:
        return Failure.TOO_LARGE
    return _index(root, reply.url) if start[1] == "sitemapindex" else _feed(root, reply.url)


def _text(element: Element | None, name: str) -> str:
    return "" if element is None else (element.findtext("{*}" + name) or "").strip()


def _index(root: Element, base: str) -> Index:
    children = sorted(root, key=lambda child: moment_of(_text(child, "lastmod")), reverse=True)
    return Index([url for child in children if _text(child, "loc") and (url := absolute(_text(child, "loc"), base))])


def _feed(root: Element, base: str) -> ParsedFeed:
    """Where some addresses are marked as news, only those count. `lastmod` is no date of publication."""
    rows = [(row, row.find("{*}news")) for row in root if _text(row, "loc")]
    rows = [(row, news) for row, news in rows if news is not None] or rows
    entries = [entry for row, news in rows if (entry := _entry(row, news, base))]
    publication = root.find("{*}url/{*}news/{*}publication")
    return ParsedFeed(
        format=SITEMAP,
        title=plain_line(_text(publication, "name"))[:MAX_TITLE] or host_of(base),
        home=split(base)[0] + "/",
        language=_text(publication, "language")[:2].lower(),
        ttl=0,
        entries=sorted(entries, key=lambda entry: -entry.issued),
    )


def _entry(row: Element, news: Element | None, base: str) -> Entry | None:
    url = absolute(_text(row, "loc"), base)
    if not url or news is None:
        return Entry("", url, "") if url else None
    title, issued = plain_line(_text(news, "title"))[:MAX_TITLE], moment_of(_text(news, "publication_date"))
    return Entry("", url, title, issued=issued, categories=names(_text(news, "keywords").split(",")))
