"""Feeds that a page declares, in link tags and Link headers."""

import re

from feedspider.model.finds import Candidate, Way
from feedspider.read.pages.addresses import Look, has_hint, is_narrow, look_of, unwrap_as_written
from feedspider.read.pages.candidates import candidate_at
from feedspider.read.pages.markup import Markup
from feedspider.read.pages.relations import Relation, header_relations, tag_relation
from feedspider.read.pages.words import COMMENTS
from feedspider.web.urls import absolute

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


def declared_feeds(page: Markup, link_header: str, keep_narrow: bool) -> list[Candidate]:
    """`keep_narrow` takes a feed of one post or tag if the page has no other: the user asked for this very page."""
    declarations = [(tag_relation(tag), Way.LINK_TAG, page.base) for tag in page.link_tags if has_hint(tag.lower())]
    declarations += [(relation, Way.HEADER, page.url) for relation in header_relations(link_header)]
    wide: list[Candidate] = []
    narrow: list[Candidate] = []
    for relation, way, base in declarations:
        candidate = _candidate(relation, way, base)
        if not candidate:
            continue
        # WordPress offers a post's comments after the blog's own feeds.
        if is_narrow(candidate.url) or (wide and _is_for_a_posts_comments(candidate.url, relation.title)):
            narrow.append(candidate)
        else:
            wide.append(candidate)
    return wide or (narrow[:1] if keep_narrow else [])


def _candidate(relation: Relation, way: Way, base: str) -> Candidate | None:
    if not relation.href or not _OTHER_RELS.isdisjoint(relation.rels) or "oembed" in relation.media_type:
        return None
    written = unwrap_as_written(relation.href) or absolute(relation.href, base)
    if not written:
        return None
    candidate = candidate_at(written, way)
    return candidate if _is_feed(candidate.url, relation) else None


def _is_for_a_posts_comments(url: str, title: str) -> bool:
    url = url.rstrip("/")
    return url.endswith("/feed") and not url.endswith("/comments/feed") and _COMMENTS.search(title) is not None


def _is_feed(url: str, relation: Relation) -> bool:
    rels, media_type, look = relation.rels, relation.media_type, look_of(url)
    if _FEED_TYPE.search(media_type):
        return look is not Look.NEVER or "sitemap" not in url.rpartition("/")[2]
    if look is Look.NEVER or relation.is_translation or "html" in media_type:
        return False
    named = look is Look.EITHER or _FEED_TITLE.search(relation.title) is not None
    if _VAGUE_TYPE.match(media_type):
        return look is Look.FEED or named or ("alternate" in rels and "json" not in media_type)
    return not media_type and (look is Look.FEED or "feed" in rels or (named and rels <= {"alternate"}))
