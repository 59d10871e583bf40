"""The feeds that a page in an archive names. No link will be followed, so only a few of its tags need parsing."""

import re

import stringzilla  # searches ten times as fast as bytes.find
from msgspec.structs import replace

from feedspider.model.finds import Candidate, Way
from feedspider.model.replies import Reply
from feedspider.read.pages import scoring
from feedspider.read.pages.anchors import read_anchors
from feedspider.read.pages.candidates import long_shot_at
from feedspider.read.pages.declared import declared_feeds
from feedspider.read.pages.guesses import guess_feeds, with_spares_marked
from feedspider.read.pages.markup import MAX_LINKS, parse
from feedspider.read.pages.page import read_page
from feedspider.web.places import place_of

_WORDS = (b"rss", b"feed", b"atom", b".xml")
_WORDS_OF_THE_HEAD = (b"<base", b"charset", b"generator", b"api.w.org", b"nofollow")
_LONGEST_TAG, _HEAD = 700, 20_000
_MAY_LIST_FEEDS = re.compile(r"rss|feeds|syndic|subscri")


def feeds_named_on(reply: Reply) -> list[Candidate]:
    if _MAY_LIST_FEEDS.search(reply.url.rstrip("/").rpartition("/")[2].lower()):
        return read_page(reply, first=False).candidates
    page, place = parse(replace(reply, body=_excerpt(reply.body))), place_of(reply.url)
    declared = declared_feeds(page, reply.headers.get("link", ""), keep_narrow=False)
    guessed = [] if declared else guess_feeds(page, place, declared, first=False, is_start=False).candidates
    linked = read_anchors(page.anchors, page, place, introduced=())
    maybe = [long_shot_at(link.url, Way.ANCHOR) for link in linked.links if link.score >= scoring.LISTING]
    return with_spares_marked(declared + guessed + linked.candidates + maybe, page, place)


def _excerpt(body: bytes) -> bytes:
    """The links, anchors and meta tags that have one of the words. What they say is still for the parser to tell."""
    lower, spans = body.lower(), set[tuple[int, int]]()
    for words, end in ((_WORDS, len(body)), (_WORDS_OF_THE_HEAD, _HEAD)):
        for word in words:
            at = stringzilla.find(lower, word, 0, end)
            while at >= 0 and len(spans) < MAX_LINKS:
                span = _element_at(lower, at)
                spans.add(span)
                at = stringzilla.find(lower, word, max(span[1], _next_tag(lower, at)), end)
    return b"".join(body[start:end] for start, end in sorted(spans))


def _next_tag(lower: bytes, at: int) -> int:
    found = lower.find(b"<", at + 1)
    return found if found >= 0 else len(lower)


def _element_at(lower: bytes, at: int) -> tuple[int, int]:
    earliest = max(at - _LONGEST_TAG, 0)
    tag = lower.rfind(b"<", earliest, at + 1)
    if tag >= 0 and lower.startswith((b"<link", b"<meta", b"<base"), tag):
        return tag, lower.find(b">", at, at + _LONGEST_TAG) + 1
    anchor = max(lower.rfind(b"<a ", earliest, at), lower.rfind(b"<a\n", earliest, at))
    if anchor < 0 or lower.find(b"</a>", anchor, at) >= 0:
        return 0, 0
    end = lower.find(b"</a>", at, at + _LONGEST_TAG)
    return anchor, end + 4 if end >= 0 else lower.find(b">", at, at + _LONGEST_TAG) + 1
