"""A piece of HTML from a feed as plain text, or as HTML that is safe to show."""

import re
from html import escape, unescape
from typing import Any

import frostwork
import nh3
from lxml import etree

from feedspider.web.text import tidy

MAX_CONTENT_BYTES = 1_000_000
MAX_DEPTH = 100
_TOO_DEEP = "/*" * MAX_DEPTH

_BLOCKS = frozenset(
    """
    address article aside blockquote br caption dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header
    hr li main nav ol option p pre section summary table td th tr ul
    """.split()
)
_UNSEEN = ("script", "style", "template", "title", "iframe", "noscript")
# Feeds often write these as XML does. HTML would take all that follows for the inside of the element.
_SELF_CLOSED = re.compile(r"<(?:iframe|script)\b[^<>]*/>")
# Browsers show these control characters as the Windows punctuation that was meant.
_WINDOWS_PUNCTUATION = re.compile("[\x80-\x9f]")

_MEDIA = {"audio": {"src", "controls"}, "video": {"src", "controls", "poster"}, "source": {"src", "type"}}
_MATH = set("math mrow mi mn mo ms mtext msub msup msubsup mfrac msqrt mroot mover munder mtable mtr mtd".split())
_KEPT_TAGS = nh3.ALLOWED_TAGS | set(_MEDIA) | {"section", "tfoot"} | _MATH
_KEPT_ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | _MEDIA
_WORDS = frostwork.Page().field_join("text", ":not(script):not(style)::text", " ")
_MOST_TAGS = 20_000  # badly nested tags cost that parser time with the square of their number


def _with_punctuation(text: str) -> str:
    if text.isascii():
        return text
    return _WINDOWS_PUNCTUATION.sub(lambda control: unescape(f"&#{ord(control[0])};"), text)


def plain_line(text: str) -> str:
    """Text that is no markup, as one line."""
    return tidy(_with_punctuation(text))


def _body_of(markup: str) -> Any:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(b"<body>" + _SELF_CLOSED.sub("", markup).encode(errors="ignore"), parser)
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    return root


def text_of(markup: str) -> str:
    """What a browser shows, as one line."""
    if "<" not in markup and "&" not in markup:
        return plain_line(markup)
    pieces = []
    for event, element in etree.iterwalk(_body_of(markup), events=("start", "end")):
        if element.tag in _BLOCKS:
            pieces.append(" ")
        pieces.append((element.text if event == "start" else element.tail) or "")
    return plain_line("".join(pieces))


def words_of(markup: str) -> str:
    """As `text_of`, but several times as fast, and with a space at every tag. Good enough to compare texts by."""
    if "<" not in markup and "&" not in markup:
        return " ".join(markup.split())
    within_limits = markup if len(markup) < _MOST_TAGS else "<".join(markup.split("<", _MOST_TAGS)[:_MOST_TAGS])
    return " ".join(_WORDS.extract(b"<body>" + within_limits.encode(errors="ignore"), "utf-8").value("text").split())


def sanitised(markup: str, base: str) -> str:
    """With no script, style or form, with absolute links, and cut to the limit."""
    markup = _with_punctuation(markup[:MAX_CONTENT_BYTES])
    while True:
        clean = _cleaned(markup, base)
        size = len(clean.encode())
        if size <= MAX_CONTENT_BYTES:
            return clean
        # The source is cut and not the result, so that every tag is closed.
        markup = markup[: int(0.99 * len(markup) * MAX_CONTENT_BYTES / size)]


def _cleaned(markup: str, base: str) -> str:
    # Tags that are left open or nested without end cost the sanitiser time and memory with the square of their number.
    root = _body_of(markup)
    if root.xpath(_TOO_DEEP):
        return escape(text_of(markup), quote=False)
    return nh3.clean(
        etree.tostring(root, encoding="unicode", method="html"),
        tags=_KEPT_TAGS,
        attributes=_KEPT_ATTRIBUTES,
        url_relative=("rewrite_with_base", base),
    ).strip()
