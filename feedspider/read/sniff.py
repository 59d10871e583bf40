"""Tell from its first bytes what a body is. Servers' content types are too often wrong to go by."""

import re
from enum import Enum, auto


class Body(Enum):
    XML_FEED = auto()
    JSON = auto()
    OPML = auto()
    HTML = auto()
    SITEMAP = auto()  # or an index of them, or anything gzipped
    JSON_LIST = auto()
    OTHER = auto()


GZIP = b"\x1f\x8b"
_BY_ROOT = {b"opml": Body.OPML, b"urlset": Body.SITEMAP, b"sitemapindex": Body.SITEMAP}
_JSON_OPENING = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s]*(\{|\[\s*[{\]])")
_HEAD = 32_000
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.S)
_ROOT = re.compile(rb"<(?:\w+:)?([a-zA-Z][\w-]*)[\s>/]")
_FEED_ROOT = re.compile(rb"<\?xml.{0,2000}?<(?:rss|feed|rdf:RDF)[\s>]", re.S)
_HTML_ROOTS = frozenset(b"html head body title meta link script style div p a h1 table center frameset br b".split())


def sniff(body: bytes, content_type: str = "") -> Body:
    if body[:15].lower() == b"<!doctype html>":
        return Body.HTML
    if body.startswith(GZIP):
        return Body.SITEMAP
    head = body[:_HEAD].replace(b"\0", b"")  # UTF-16 and UTF-32 then read as ASCII
    if opening := _JSON_OPENING.match(head):
        return Body.JSON if opening[1] == b"{" else Body.JSON_LIST
    return _by_root(head, content_type)


def _by_root(head: bytes, content_type: str) -> Body:
    match = _ROOT.search(_COMMENT.sub(b"", head) if b"<!--" in head[:2000] else head)
    root = match[1].lower() if match else b""
    if _is_a_feed(root, head):
        return Body.XML_FEED
    if root in _BY_ROOT:
        return _BY_ROOT[root]
    is_xml = head.lstrip().startswith(b"<?xml")
    return Body.HTML if root in _HTML_ROOTS or ("html" in content_type and not is_xml) else Body.OTHER


def _is_a_feed(root: bytes, head: bytes) -> bool:
    if root in (b"br", b"b"):  # a PHP warning may have come first
        return _FEED_ROOT.search(head) is not None
    return root in (b"rss", b"feed") or (root == b"rdf" and b"channel" in head)
