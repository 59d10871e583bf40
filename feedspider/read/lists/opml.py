"""Read OPML. A third of real files are not well-formed XML, so each outline is parsed by itself, as HTML is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_OUTLINE_START = re.compile(r"<outline(?=\s)", re.I)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")


class Outline(NamedTuple):
    line: int
    feed: str
    site: str
    title: str


def is_opml(text: str) -> bool:
    return re.search(r"<(?:opml|outline)[\s>]", text[:5000], re.I) is not None


def outlines(text: str) -> Iterator[Outline]:
    """Those that name a feed or a site."""
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    # HTML would read the "&sect" of "?a=1&sect_id=2" as a character.
    text = _BARE_AMPERSAND.sub("&amp;", text)
    head, *pieces = _OUTLINE_START.split(text)
    line = head.count("\n") + 1
    for piece in pieces:
        found = _attributes(piece)
        feed = found.get("xmlurl") or _hidden_attribute(piece, "xmlurl") or found.get("url", "")
        site = found.get("htmlurl") or _hidden_attribute(piece, "htmlurl")
        if feed or site:
            yield Outline(line, feed, site, found.get("title") or found.get("text", ""))
        line += piece.count("\n")


def _attributes(piece: str) -> dict[str, str]:
    """`piece` is what follows a tag's name. The attributes' names come in lower case."""
    markup = f"<body {piece}>".encode(errors="replace")
    root = etree.fromstring(markup, etree.HTMLParser(encoding="utf-8"))
    tag = None if root is None else root.find("body")
    if tag is None:
        return {}
    return {name: value.strip() for name, value in tag.items()}


def _hidden_attribute(piece: str, name: str) -> str:
    """A stray quotation mark in a description hides what follows it, so the parser starts again at the name."""
    start = re.search(rf"\b{name}\s*=", piece, re.I)
    return _attributes(piece[start.start() :]).get(name, "") if start else ""
