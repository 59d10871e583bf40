"""Links that the word RSS introduces, as in "RSS: <a>latest</a>", or that an RSS icon stands before.

That depends on where blocks end, which no selector can tell. So the standard library's parser, which reports every
tag, reads the few short passages in which an anchor may follow the word.
"""

import re
from contextlib import suppress
from html.parser import HTMLParser

import frostwork
from frostwork.encoding import decode

from feedspider.read.pages.markup import MAX_LINKS, Markup, positions_of

_NEAR, _LONGEST_TAG = 125, 700  # in bytes
_MOST_MENTIONS, _MOST_BYTES = 4 * MAX_LINKS, 100_000
_BLOCKS = frozenset("a li p div tr ul h1 h2 h3 h4 h5 h6 title script style".split())
_OPENS_ANEW = frozenset({"li", "p"})  # these end the block before them, whether or not it has an end tag
_NAMING = frozenset({"class", "id", "alt", "title", "aria-label"})
_RSS = re.compile(r"(?<![a-z=/.])rss", re.I)
_MENTION = re.compile(rb"rss(?<![a-z/.]rss)")
_HREF = frostwork.Page().field("href", "a::attr(href)")


def introduced_hrefs(page: Markup) -> set[str]:
    hrefs = set()
    room = _MOST_BYTES
    for passage in _passages(page):
        reader = _Reader()
        with suppress(AssertionError):  # how it refuses a malformed declaration
            reader.feed(decode(passage, page.charset or "utf-8"))
        hrefs |= reader.hrefs
        room -= len(passage)
        if room < 0:
            break
    return hrefs


def _passages(page: Markup) -> list[bytes]:
    """Each runs from the tag before a mention to the end of an anchor that starts soon after it."""
    source, passages, last_anchor = page.lower, [], -1
    for at in positions_of(b"rss", source, _MOST_MENTIONS):
        anchor = source.find(b"<a", at, at + _NEAR) if _MENTION.match(source, at) else -1
        if anchor in (-1, last_anchor) or b"</a>" in source[at:anchor]:
            continue
        start = source.rfind(b"<", max(at - _LONGEST_TAG, 0), at)
        end = source.find(b"</a>", anchor, anchor + _LONGEST_TAG)
        passages.append(page.body[start if start >= 0 else at : end if end >= 0 else anchor + _LONGEST_TAG])
        last_anchor = anchor
    return passages


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.hrefs: set[str] = set()
        self._after_rss = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            if self._after_rss:
                self._take_href()
            self._after_rss = False
            return
        if tag in _OPENS_ANEW:
            self._after_rss = False
        for name, value in attrs:
            if value and name in _NAMING:
                self.handle_data(value)

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._after_rss = False

    def handle_data(self, data: str) -> None:
        if _RSS.search(data):
            self._after_rss = True

    def _take_href(self) -> None:
        """As the page's own parser has it. This one would read the "&reg" of "?a=1&region=2" as a character."""
        href = _HREF.extract(self.get_starttag_text() or "").value("href")
        if href:
            self.hrefs.add(href.strip())
