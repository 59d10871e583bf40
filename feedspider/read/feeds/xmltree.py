"""XML as a tree, mended where it is broken. Whatever its size, a document is read in the same way."""

import re
from collections import Counter
from html import escape
from html.parser import HTMLParser
from typing import Any, NamedTuple

from lxml import etree

Element = Any  # lxml has no types

ENTRY_TAGS = ("item", "entry")
_MAX_DEPTH = 200
_VOID_TAGS = frozenset("area base br col embed hr img input meta param wbr".split())
_NAME = re.compile(r"[a-z_][\w.-]*(?::[a-z_][\w.-]*)?", re.A)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# HTML would read the "&copy" of "?a=1&copy=2" as a sign, so a bare "&" is escaped first; so is the text of CDATA.
_LITERAL = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|&(?!#?\w{1,32};)", re.S)


class Tree(NamedTuple):
    root: Element | None
    cut_short: bool = False


def tree_of(text: str) -> Tree:
    """`text` starts at its DOCTYPE or its root."""
    try:
        return Tree(_parse(text, recover=False))
    except etree.XMLSyntaxError:
        mender = _Mender()
        mender.feed(_LITERAL.sub(lambda found: "&amp;" if found[1] is None else escape(found[1]), text))
        mended = mender.finish()
        # All that is left to recover from is a prefix that was never declared.
        return Tree(_parse(mended, recover=True) if mended else None, mender.cut_short)


def _parse(text: str, recover: bool) -> Element:
    parser = etree.XMLParser(
        encoding="utf-8",
        recover=recover,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,
    )
    return etree.fromstring(text.encode(errors="replace"), parser)


class _Mender(HTMLParser):
    """Writes tag soup again as well-formed XML. libxml2's own recovery drops text, and nests what follows a fault."""

    CDATA_CONTENT_ELEMENTS = RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self) -> None:
        super().__init__()
        self.cut_short = False
        self._written: list[str] = []
        self._open: list[tuple[str, int]] = []  # each tag, and where in `_written` it starts
        self._open_count = Counter[str]()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        has_ended = self._written and not self._open
        if has_ended or len(self._open) > _MAX_DEPTH or not _NAME.fullmatch(tag):
            return
        if tag in ENTRY_TAGS:  # the one before may have been left open
            self.handle_endtag(tag)
        values = {name: escape(value or "") for name, value in reversed(attrs) if _NAME.fullmatch(name)}
        written = "".join(f' {name}="{value}"' for name, value in values.items())
        self._open.append((tag, len(self._written)))
        self._open_count[tag] += 1
        self._written.append(f"<{tag}{written}>")
        if tag in _VOID_TAGS:
            self._close_innermost()

    def handle_endtag(self, tag: str) -> None:
        if self._open_count[tag]:
            while self._close_innermost() != tag:
                pass

    def handle_data(self, data: str) -> None:
        if self._open:
            self._written.append(escape(data, quote=False))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        return self.parse_bogus_comment(i)  # as browsers read "<![if ...]>"; older Pythons raise an error

    def _close_innermost(self) -> str:
        tag, _ = self._open.pop()
        self._open_count[tag] -= 1
        self._written.append(f"</{tag}>")
        return tag

    def finish(self) -> str:
        """An entry that the document breaks off in is left out."""
        self.cut_short = bool(self._open)
        for depth, (tag, start) in enumerate(self._open):
            if tag.rpartition(":")[2] in ENTRY_TAGS:
                del self._written[start:], self._open[depth:]
                break
        while self._open:
            self._close_innermost()
        return _NOT_XML.sub(" ", "".join(self._written))
