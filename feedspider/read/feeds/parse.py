"""Bytes to a parsed feed."""

from dataclasses import replace

from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import Failure
from feedspider.read.feeds.jsonfeed import read_json
from feedspider.read.feeds.xmlfeed import read_xml
from feedspider.read.sniff import Body, sniff
from feedspider.web.text import decode

MAX_TAGS = 1_000_000


def parse_feed(body: bytes, url: str, charset: str | None = None) -> ParsedFeed | Failure:
    """`charset` is that of the HTTP header."""
    kind = sniff(body)
    if kind is not Body.JSON and kind is not Body.XML_FEED:
        return Failure.NOT_FEED
    if body.count(b"{" if kind is Body.JSON else b"<") > MAX_TAGS:
        return Failure.TOO_LARGE
    text = decode(body, charset)
    feed = read_json(text, url) if kind is Body.JSON else read_xml(text, url)
    return feed if isinstance(feed, Failure) else _newest_first(feed)


def _newest_first(feed: ParsedFeed) -> ParsedFeed:
    dates = [entry.published for entry in feed.entries if entry.published]
    is_oldest_first = dates and dates == sorted(dates) and dates[0] < dates[-1]
    return replace(feed, entries=feed.entries[::-1]) if is_oldest_first else feed
