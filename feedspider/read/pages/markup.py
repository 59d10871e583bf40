"""A page's HTML, parsed within limits, for the parts that can point to a feed or to another page."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import frostwork
import stringzilla

from feedspider.model.replies import Reply
from feedspider.web.urls import normalise

# An href, and the source of its whole element. Most anchors of a page have been met before, so only the new ones are
# parsed any further. A plain pair, since a page has hundreds.
Anchor = tuple[str, str]

MAX_LINKS = 5000
MAX_TAGS = 60_000  # badly nested tags cost the parser time with the square of their number
_MOST_COPIED, _HARMLESS_BYTES = 150_000_000, 50_000
_ANCHOR_START = re.compile(rb"<[aA][\s/]")  # only to count, before the parser is let in


def _plan(whole_elements: bool) -> frostwork.Page:
    hrefs = "a[href]::attr(href), area[href]::attr(href)"
    return (
        frostwork.Page()
        .field_all("anchors", "a[href], area[href]" if whole_elements else hrefs)
        .field_all("hrefs", hrefs)
        .field_all("links", "link[href]")
        .field_all("frames", "frame::attr(src)")
        .field_all("headings", "title::text, h1 ::text")
        .field_all("generators", 'meta[name="generator" i]::attr(content)')
        .field_all("robots", 'meta[name="robots" i]::attr(content), meta[name="feedspider" i]::attr(content)')
    )


_PAGE, _BARE_PAGE = _plan(True), _plan(False)
_NESTED = frostwork.Page().field_all("hrefs", "a a::attr(href)")


@dataclass(frozen=True)
class Markup:
    """What is needed of every page, from one pass. Rarer questions take a pass of their own, through `select`."""

    url: str
    body: bytes
    charset: str | None
    base: str
    refresh: str | None
    anchors: list[Anchor]
    link_tags: list[str]  # the source of each
    frames: list[str]
    headings: list[str]
    generator: str
    truncated: bool
    nofollow: bool

    @cached_property
    def lower(self) -> bytes:
        return self.body.lower()

    def select(self, plan: frostwork.Page) -> dict[str, list[str]]:
        return plan.extract(self.body, self.charset, url=self.url).to_dict()


def parse(reply: Reply) -> Markup:
    label = reply.charset
    charset = frostwork.resolve_label(label) if label else None  # the parser raises on one that it does not know
    body, plan = _within_limits(reply.body, charset)
    item, navigation = plan.extract_with_navigation(body, reply.url, charset)
    refresh, hrefs = navigation.meta_refresh, item.value("hrefs")
    headings = [text[:500].strip().lower() for text in item.value("headings")[:30] if not text.isspace()]
    nofollow = any(map(_says_nofollow, [*item.value("robots")[:10], reply.headers.get("x-robots-tag", "")]))
    return Markup(
        url=reply.url,
        body=body,
        charset=charset,
        base=normalise(navigation.base_url or reply.url) or reply.url,
        refresh=normalise(refresh.url) if refresh and refresh.url and refresh.delay <= 10 else None,
        anchors=[] if nofollow else list(zip(hrefs[:MAX_LINKS], item.value("anchors"), strict=False)),
        link_tags=item.value("links")[:MAX_LINKS],
        frames=[] if nofollow else item.value("frames")[:10],
        headings=headings[:6],
        generator=" ".join(item.value("generators")[:10]).lower(),
        truncated=len(body) < len(reply.body) or len(hrefs) > MAX_LINKS,
        nofollow=nofollow,
    )


def positions_of(word: bytes, body: bytes, most: int = MAX_LINKS) -> list[int]:
    """StringZilla searches ten times as fast as Python does."""
    positions: list[int] = []
    at = -1
    while len(positions) < most and (at := stringzilla.find(body, word, at + 1)) >= 0:
        positions.append(at)
    return positions


def _says_nofollow(directives: str) -> bool:
    """A header may name the agent that the directives after it are for."""
    is_for_us = True
    for directive in directives.lower().split(",")[:20] if directives else ():
        name, colon, rest = directive.partition(":")
        if colon and not name.strip().startswith(("max-", "unavailable")):
            is_for_us, directive = name.strip() == "feedspider", rest
        if is_for_us and ("nofollow" in directive.split() or directive.strip() == "none"):
            return True
    return False


def _within_limits(body: bytes, charset: str | None) -> tuple[bytes, frostwork.Page]:
    """As much of a page as can be parsed without harm, and the plan to parse it with."""
    if len(body) <= _HARMLESS_BYTES:
        return body, _PAGE
    count = stringzilla.count(body, b"<a") + stringzilla.count(body, b"<A")  # a few are articles and the like
    if count > MAX_LINKS and (first_too_many := next(islice(_ANCHOR_START.finditer(body), MAX_LINKS, None), None)):
        body = body[: first_too_many.start()]
    if len(body) > 3 * MAX_TAGS and stringzilla.count(body, b"<") > MAX_TAGS:
        excess = body.split(b"<", MAX_TAGS + 1)[-1]
        body = body[: -len(excess) - 1]
    # Each link that holds another is copied with all that it holds, which can be the rest of the page.
    most = _MOST_COPIED // (len(body) + 1)
    nested = count > most and len(_NESTED.extract(body, charset).value("hrefs")) > most
    return body, _BARE_PAGE if nested else _PAGE
