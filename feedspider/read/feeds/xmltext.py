"""The text of a feed's elements, which may be plain, escaped HTML, or markup in place."""

import base64
import re
from copy import deepcopy
from html import escape

from lxml import etree

from feedspider.model.entries import MAX_TITLE
from feedspider.read.feeds.xmltree import Element
from feedspider.web.html import plain_line, text_of

_PLAIN_TYPES = ("text", "plain", "text/plain")
# An RSS title does not say whether it is HTML. "List<String>" and "Q&A" are not.
_SIGN_OF_HTML = re.compile(r"</\w+>|<(?:br|img)\b[^<>]*>|&#?\w+;")
_TAG_NAME = re.compile(r"</?(\w+)")
_INLINE_TAGS = frozenset(
    "a abbr b big br cite code del div em font h1 h2 h3 i img ins mark p q s small span strong sub sup time u".split()
)


def text_in(element: Element | None) -> str:
    if element is None:
        return ""
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def html_in(element: Element | None, plain_by_default: bool) -> str:
    if element is None:
        return ""
    if len(element):
        return _inner_markup(element)
    text = _unpacked(element)
    declared = element.get("type", "text" if plain_by_default else "html").lower()
    return escape(text, quote=False) if declared in _PLAIN_TYPES or declared == "xhtml" else text


def title_in(element: Element | None, is_atom: bool) -> str:
    if element is None:
        return ""
    if len(element) or element.get("type"):
        return text_of(html_in(element, plain_by_default=True)[: 20 * MAX_TITLE])[:MAX_TITLE]
    text = (element.text or "")[: 20 * MAX_TITLE]
    return (text_of(text) if not is_atom and _is_html(text) else plain_line(text))[:MAX_TITLE]


def _is_html(title: str) -> bool:
    return bool(_SIGN_OF_HTML.search(title)) and _INLINE_TAGS.issuperset(_TAG_NAME.findall(title.lower()))


def _unpacked(element: Element) -> str:
    text = (element.text or "").strip()
    if element.get("mode") != "base64":
        return text
    try:
        return base64.b64decode(text).decode(errors="replace")
    except ValueError:
        return ""


def _inner_markup(element: Element) -> str:
    """As HTML, which knows no prefixes and no "<a/>"."""
    copy = deepcopy(element)
    for inner in copy.iter("{*}*"):
        inner.tag = inner.tag.rpartition("}")[2].rpartition(":")[2]
    etree.cleanup_namespaces(copy)
    children = (etree.tostring(child, encoding="unicode", method="html") for child in copy)
    return (escape(copy.text or "", quote=False) + "".join(children)).strip()
