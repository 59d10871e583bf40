"""What an address alone says about being a feed."""

import re
from enum import Enum, auto
from urllib.parse import unquote

from feedspider.web.urls import absolute


class Look(Enum):
    FEED = auto()
    EITHER = auto()  # a feed or a page that lists feeds, such as /about/rss
    DATA = auto()  # XML or JSON of some kind
    NEVER = auto()  # often mistaken for a feed
    PAGE = auto()


_WORD = r"(?<![a-z])(?:(?:rss|atom)[\d.]*(?:feeds?)?|(?:news|web|podcast)?feeds?|rdf|syndicat[a-z]+)(?![a-z])"
_NEVER = re.compile(
    r"sitemap|(?<![a-z])(?:opensearch(?:description)?|oembed|xmlrpc|(?:wlw|web)?manifest|foaf|browserconfig|crossdomain"
    r"|search_rss|e?mailverify|osd\.xml)(?![a-z])(?!.*(?:/feed/?$|format=(?:rss|atom)))"
    r"|/wp-json|rest_route=|[/?]rsd(?:\.xml)?$|/~[a-z]{1,2}/.*~[a-z0-9]/|\.xsl|\.xsd|[?&]alt=json"
)
_FEED = re.compile(
    r"\.(?:rss2?|atom|rdf|opml)(?:$|\?)"
    r"|/(?:feed|atom|rss2)/?(?:$|\?)|/rss/?\?|/feed/(?:rss2?|atom|rdf|json|podcast)\b|/feeds/(?:posts|comments)/"
    rf"|{_WORD}[^?]{{0,200}}\.(?:xml|json|ashx|axd)(?:$|\?)|rss[^/?]{{0,60}}\.xml"
    r"|(?:rss|feed|atom)[^/?]{0,30}\.(?:php|aspx?|cfm|jsp|cgi|pl|do)\?|/(?:rss2?|feed|atom|backend)\.(?:php|cgi|pl)$"
    r"|/index\.xml$|[?&][\w.%-]{1,40}=(?:rss|atom|feed|rdf)[\d._]*(?:&|$)|[?&](?:rss|feed|atom)(?:=|&|$)"
    r"|[?&]type=9818|[?&]page=backend"
)
_FEED_HOST = re.compile(r"https?://(?:feeds?\d?|rss|rssfeeds|syndication)\.[^/]+\.[^/]+/.|https?://feedpress\.me/.")
_EITHER = re.compile(_WORD + r"|rss")
_DATA = re.compile(r"\.(?:xml|json)(?:$|\?)")
_HINT = re.compile("rss|feed|atom|rdf|xml|json|syndic|opml|backend|9818|rsd|oembed")
_HTML = re.compile(r"\.s?html?(?:$|\?)")

# Feeds that a platform makes for every post, tag, author or search.
_NARROW = re.compile(
    r"/(?:tags?|tagged|label|author|schlagwort|etiqueta|etiquette|search)/[^?]+/(?:feed|rss|atom|index\.xml)"
    r"|/tag(?:ged|s)?/[^/?]+\.(?:rss|atom|xml)$|/feeds/posts/\w+/-/|/feeds/(?:\d+/)+comments/"
    r"|[?&]feed=[\w-]+&(?:p|page_id|tag|author|s)=|[?&](?:p|page_id|tag|author|s)=[^&]*&feed="
    r"|/t/[^/]+/\d+\.rss$|/\d{4}/\d\d/(?:\d\d/)?[^/]+/feed/?$|\.html?/feed/?$|/comments\.(?:atom|rss|xml)$"
    r"|[?&]action=history"
)

_FEED_SCHEME = re.compile(r"(?:feeds?|itpc|pcast|podcast):(?://)?(?=(https?:)?)", re.I)
_READER = re.compile(
    r"https?://(?:[\w-]+\.)*(?:feedly\.com|yahoo\.com|google\.com|bloglines\.com|netvibes\.com|newsgator\.com"
    r"|inoreader\.com|newsblur\.com|theoldreader\.com|feedbin\.com|subtome\.com|addtoany\.com/subscribe|aol\.com"
    r"|validator\.w3\.org/feed|feedvalidator\.org)(?=[/?])"
    r".{0,80}?(?:subscription/feed(?:/|%2f)|/sub/|/feed/(?=http)|[?&#](?:feed_?url|add_feed|linkurl|feeds?|url)=)(.+)",
    re.I,
)
_NOT_A_READER = re.compile(r"google\.com/url|plus\.google|/share|bookmark|buzz\.yahoo|translate", re.I)


def has_hint(text: str) -> bool:
    """Whether lower-case `text` can have to do with feeds."""
    return _HINT.search(text) is not None


def look_of(url: str) -> Look:
    url = url.lower()
    if not has_hint(url):
        return Look.PAGE
    path = url[url.index("/", 8) :]
    if _NEVER.search(path):
        return Look.PAGE if "sitemap" in path and not _DATA.search(path) and ".gz" not in path else Look.NEVER
    if _FEED.search(path) or (_FEED_HOST.match(url) and not _HTML.search(path)):
        return Look.FEED
    # A long slug that has the word is an article about feeds.
    if any(_EITHER.search(part) and part.count("-") < 4 for part in path.split("/")):
        return Look.EITHER
    return Look.DATA if _DATA.search(path) else Look.PAGE


def is_narrow(url: str) -> bool:
    return _NARROW.search(url.lower()) is not None


def unwrap_as_written(href: str) -> str | None:
    """The feed inside a `feed:` address or a reader's subscribe button."""
    if ":" not in href:
        return None
    if scheme := _FEED_SCHEME.match(href):
        default = "https://" if href[:6].lower() == "feeds:" else "http://"
        return absolute(("" if scheme[1] else default) + href[scheme.end() :])
    if "=" not in href and "feed" not in href.lower() and "/sub/" not in href.lower():  # spares most links the pattern
        return None
    if (button := _READER.match(href)) and not _NOT_A_READER.search(href, 0, button.start(1)):
        inner = button[1]
        return absolute(inner if "://" in inner[:8] else unquote(inner.partition("&")[0]))
    return None
