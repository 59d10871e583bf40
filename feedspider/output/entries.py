"""Entries as JSON Lines, or as one Atom feed."""

import re
import uuid
from html import escape
from typing import TextIO

import msgspec

from feedspider.model.rows import Row, iso
from feedspider.web.text import printable

_IRI = re.compile(r"[a-z][a-z0-9+.-]*:[^\s<>\"{}|\\^`]+", re.I)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class JsonEntries:
    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, rows: list[Row]) -> None:
        self._file.writelines(msgspec.json.encode(row).decode() + "\n" for row in rows)

    def close(self) -> None:
        pass


class AtomEntries:
    def __init__(self, file: TextIO, source: str, now: float) -> None:
        """`source` is the feed's address if there is just one, and otherwise any text that names the selection."""
        self._file, self._source, self._now, self._has_begun = file, source, now, False

    def write(self, rows: list[Row]) -> None:
        for row in rows:
            self._begin(row["feed_title"] if _IRI.fullmatch(self._source) else "")
            self._file.write(_entry(row))

    def _begin(self, title: str) -> None:
        if self._has_begun:
            return
        self._has_begun = True
        home = _link("alternate", self._source) if _IRI.fullmatch(self._source) else ""
        self._file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">\n'
            f"{_tag('id', _id(self._source, ''))}{_tag('title', title or 'feedspider')}{home}"
            f"{_tag('updated', iso(self._now))}<author>{_tag('name', title or 'feedspider')}</author>\n"
        )

    def close(self) -> None:
        self._begin("")
        self._file.write("</feed>\n")


def _tag(name: str, text: str | None, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(_NOT_XML.sub(' ', text))}</{name}>" if text else ""


def _link(rel: str, url: str, media_type: str = "") -> str:
    typed = f' type="{escape(printable(media_type))}"' if media_type else ""
    return f'<link rel="{rel}" href="{escape(printable(url))}"{typed}/>' if url else ""


def _id(name: str, within: str) -> str:
    return name if _IRI.fullmatch(name) else uuid.uuid5(uuid.NAMESPACE_URL, f"{within} {name}").urn


def _entry(row: Row) -> str:
    parts = [
        _tag("id", _id(row["id"] or f"{row['title']} {row['summary']}", row["feed_url"])),
        _tag("title", row["title"] or row["url"] or "(untitled)"),
        _link("alternate", row["url"]),
        _tag("published", row["published"]),
        _tag("updated", row["updated"] or row["published"] or row["seen"]),
        _tag("summary", row["summary"]),
        _tag("content", row["content"] or ("" if row["url"] else " "), ' type="html"'),
        *(f"<author>{_tag('name', name)}</author>" for name in row["authors"]),
        *(f'<category term="{escape(printable(name))}"/>' for name in row["categories"]),
        *(_link("enclosure", each["url"], each["type"]) for each in row["enclosures"]),
    ]
    return f"<entry>{''.join(parts)}</entry>\n"
