"""Feeds that a page declares, in link tags and Link headers."""

import re

from feedspider.discovery.addresses import Look, has_hint, is_narrow, look_of, unwrap
from feedspider.discovery.finds import Candidate, Way
from feedspider.discovery.markup import Markup, attributes
from feedspider.discovery.words import COMMENTS
from feedspider.web.urls import normalise

_FEED_TYPE = re.compile(r"rss|atom|feed\+json|opml")
_VAGUE_TYPE = re.compile(r"(?:text|application)/(?:xml|json|rdf\+xml)")
_FEED_TITLE = re.compile(r"rss|atom|feed", re.I)
_COMMENTS = re.compile(COMMENTS, re.I)
_OTHER_RELS = frozenset(
    """
    stylesheet icon preload prefetch preconnect dns-prefetch modulepreload manifest search edituri service.post
    service.edit pingback hub canonical shortlink next prev meta replies apple-touch-icon sitemap
    """.split()
)
_HEADER = re.compile(r"<([^<>]+)>([^<]*)")


def declared_feeds(page: Markup, link_header: str, keep_narrow: bool) -> list[Candidate]:
    """`keep_narrow` takes a feed of one post or tag if the page has no other: the user asked for this very page."""
    tags = [(Way.LINK_TAG, attributes(tag)) for tag in page.link_tags if has_hint(tag.lower())]
    for href, rest in _HEADER.findall(link_header):
        tags.append((Way.HEADER, attributes(rest.replace(";", " ").rstrip(", ")) | {"href": href}))
    wide: list[Candidate] = []
    narrow: list[Candidate] = []
    for way, tag in tags:
        href = tag.get("href", "")
        url = href and (unwrap(href) or normalise(href, page.base if way is Way.LINK_TAG else page.url))
        if url and _is_feed(url, tag):
            # WordPress offers a post's comments at the post's address plus /feed/, after the blog's own feeds.
            own = url.rstrip("/").endswith("/feed") and not url.rstrip("/").endswith("/comments/feed")
            per_post = own and bool(wide) and _COMMENTS.search(tag.get("title", ""))
            (narrow if per_post or is_narrow(url) else wide).append(Candidate(url, way))
    return wide or (narrow[:1] if keep_narrow else [])


def _is_feed(url: str, tag: dict[str, str]) -> bool:
    rels, media_type, look = set(tag.get("rel", "").lower().split()), tag.get("type", "").lower(), look_of(url)
    if rels & _OTHER_RELS or "oembed" in media_type:
        return False
    if _FEED_TYPE.search(media_type):
        return look is not Look.NEVER or "sitemap" not in url.rpartition("/")[2]
    if look is Look.NEVER or "hreflang" in tag or "html" in media_type:
        return False
    named = look is Look.EITHER or _FEED_TITLE.search(tag.get("title", "")) is not None
    if _VAGUE_TYPE.match(media_type):
        return look is Look.FEED or named or ("alternate" in rels and "json" not in media_type)
    return not media_type and (look is Look.FEED or "feed" in rels or (named and rels <= {"alternate"}))
