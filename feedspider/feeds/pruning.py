"""Cut a feed down to the elements that are read. feedparser would spend most of its time on the others."""

import re
from typing import Any

from lxml import etree

from feedspider.web.text import tidy, untagged

MAX_SUMMARY = 1000

# feedparser mends broken XML better than libxml2 does, but too slowly for a feed with more than this.
_MENDED_BYTES, _MENDED_TAGS = 1_000_000, 10_000
_KEPT_CHILDREN = 50
_BAD_REFERENCE = re.compile(r"&#(?:[xX][dD][89a-fA-F][0-9a-fA-F]{2}|[xX][0-9a-fA-F]{6,}|5[5-7]\d{3}|\d{7,});?")
_ENTRIES = frozenset({"item", "entry"})
_TEXTS = frozenset({"description", "summary", "content", "encoded"})
_READ = frozenset(
    """title link guid id origlink enclosure pubdate published issued date updated modified created language ttl
    startdate dtstart""".split()
)


def pruned(text: str, summaries: bool) -> bytes:
    data = text.encode(errors="replace")
    is_large = len(data) > _MENDED_BYTES or data.count(b"<") > _MENDED_TAGS
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, recover=is_large, remove_comments=True))
    except etree.XMLSyntaxError:
        return b"" if is_large else _BAD_REFERENCE.sub("", text).encode(errors="replace")
    if root is None:
        return b""
    samples = 0 if root.find("{*}channel/{*}language") is not None else 5
    for number, entry in enumerate(list(root.iter("{*}item", "{*}entry"))):
        _prune(entry, summaries or number < samples or not (entry.findtext("{*}title") or "").strip())
    for head in (root, *root.iterfind("{*}channel")):
        _prune(head, summary=False)
    return etree.tostring(root.getroottree(), encoding="utf-8")


def _prune(element: Any, summary: bool) -> None:
    texts, kept = [], 0
    for child in list(element):
        name = child.tag.rpartition("}")[2].lower() if isinstance(child.tag, str) else ""
        if name in _TEXTS and summary and not child.get("url"):
            texts.append((name in ("content", "encoded"), child))
        elif name in _READ and kept < _KEPT_CHILDREN:
            kept += 1
        elif name not in _ENTRIES and name != "channel" and not (len(child) and child.find(".//{*}item") is not None):
            element.remove(child)
    texts.sort(key=lambda pair: (not (pair[1].text or len(pair[1])), pair[0]))
    for _, child in texts[1:]:
        element.remove(child)
    for _, child in texts[:1]:
        if child.get("mode") != "base64":
            # Markup is dropped here since each escaped bracket costs feedparser a call.
            plain = tidy(untagged("".join(child.itertext())[:20_000]))[:MAX_SUMMARY]
            child.clear()
            child.text = plain.replace("&", "&amp;").replace("<", "&lt;")
