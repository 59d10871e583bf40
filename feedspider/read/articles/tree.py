"""A page as a tree of what a reader sees."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from lxml import etree

from feedspider.model.replies import Reply
from feedspider.web.text import decode

Element: TypeAlias = Any

MAX_BYTES = 5_000_000
MAX_TAGS = 150_000
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_UNSEEN = ("script", "style", "svg", "template", "select", "textarea", "iframe")
_INLINE = frozenset("a b i u em strong mark code sub sup abbr font wbr".split())
_MAX_STEPS = 600  # of one reading of text, so that a card with endless empty elements costs no more than another


def too_large(body: bytes) -> bool:
    return len(body) > MAX_BYTES or body.count(b"<") > MAX_TAGS


def parsed(reply: Reply) -> Element:
    """The root, even of an empty page. The parser stops at a depth of 256."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    root = etree.fromstring(decode(reply.body, reply.charset).encode(errors="ignore") or b" ", parser)
    if root is None:
        return etree.Element("html")
    root.extend(list(root.itersiblings()))  # what follows a stray </html>, which browsers show
    return root


def drop_unseen(root: Element) -> None:
    etree.strip_elements(root, *_UNSEEN, with_tail=False)


def text_in(element: Element, limit: int = 1500) -> str:
    """The start of its text, as one line."""
    if not len(element):
        return " ".join((element.text or "").split())[:limit]
    pieces, size = [], 0
    for step, (event, inner) in enumerate(etree.iterwalk(element, events=("start", "end"))):
        if step > _MAX_STEPS or size > 10 * limit + 5000:
            break
        if inner.tag not in _INLINE:
            pieces.append(" ")
        if text := inner.text if event == "start" else inner is not element and inner.tail:
            pieces.append(text[:5000])
            size += len(text)
    return " ".join("".join(pieces).split())[:limit]


def text_before(element: Element) -> str:
    """The loose text between it and the tag before it."""
    previous = element.getprevious()
    return ((element.getparent().text if previous is None else previous.tail) or "").strip()


def length_of(elements: Iterable[Element]) -> int:
    """Of all their text, in bytes, so that scripts with a word to a letter count for more."""
    texts = (etree.tostring(each, method="text", encoding="utf-8", with_tail=False) for each in elements)
    return sum(len(b" ".join(text.split())) for text in texts)


def width(text: str) -> int:
    """Its length, with a Chinese, Japanese or Korean letter counted thrice."""
    if text.isascii():
        return len(text)
    return len(text) + 2 * sum("\u3040" <= letter <= "\ud7af" for letter in text)
