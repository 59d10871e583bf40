"""Read OPML. A third of real files are not well-formed XML, so each outline is read by itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from feedspider.discovery.markup import attributes

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_FEED = re.compile(r"""\sxmlurl\s*=\s*(?:"[^"]*"|'[^']*')""", re.I)


class Outline(NamedTuple):
    line: int
    feed: str
    site: str
    title: str


def outlines(text: str) -> Iterator[Outline]:
    """Those that name a feed or a site."""
    head, *pieces = re.split(r"(?i)<outline(?=\s)", _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text))
    line = head.count("\n") + 1
    for piece in pieces:
        # A stray quotation mark in a description must not hide the address after it.
        found = attributes(piece) | attributes("".join(_FEED.findall(piece)[:1]))
        feed, site = found.get("xmlurl") or found.get("url", ""), found.get("htmlurl", "")
        if feed or site:
            yield Outline(line, feed, site, found.get("title") or found.get("text", ""))
        line += piece.count("\n")
