"""Reads JSON Feed, versions 1 and 1.1. A value of the wrong type counts as missing."""

import json
from html import escape
from typing import Any

from feedspider.model.entries import MAX_ENTRIES, MAX_ID, MAX_TITLE, Entry, ParsedFeed
from feedspider.model.failures import Failure
from feedspider.read.feeds import fields
from feedspider.read.feeds.dates import moment_of
from feedspider.web.html import plain_line

Object = dict[str, Any]


def read_json(text: str, url: str) -> ParsedFeed | Failure:
    try:
        head = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return Failure.NOT_FEED
    is_feed = isinstance(head, dict) and "jsonfeed.org/version" in _text(head, "version")
    if not is_feed or not isinstance(head.get("items"), list):
        return Failure.NOT_FEED
    if len(head["items"]) > MAX_ENTRIES:
        return Failure.TOO_LARGE
    return ParsedFeed(
        format="json",
        title=_line(head, "title", MAX_TITLE),
        home=fields.address(_text(head, "home_page_url"), url),
        language=_line(head, "language", 50),
        ttl=0,
        entries=[_entry(item, url) for item in _objects(head, "items")],
        description=_line(head, "description", 5000),
        older_page=fields.address(_text(head, "next_url"), url),
    )


def _text(holder: Object, name: str) -> str:
    value = holder.get(name)
    return str(value) if isinstance(value, str | int | float) else ""


def _line(holder: Object, name: str, length: int) -> str:
    return plain_line(_text(holder, name)[:length])


def _list(holder: Object, name: str) -> list[Any]:
    value = holder.get(name)
    return value if isinstance(value, list) else [value]


def _objects(holder: Object, name: str) -> list[Object]:
    return [each for each in _list(holder, name) if isinstance(each, dict)]


def _entry(item: Object, url: str) -> Entry:
    attachments = [
        (_text(each, "url"), _text(each, "mime_type"), _text(each, "size_in_bytes"))
        for each in _objects(item, "attachments")
    ]
    enclosures = fields.enclosures(attachments, url)
    link = fields.entry_link(_text(item, "url") or _text(item, "external_url"), url)
    return Entry(
        id=_line(item, "id", MAX_ID),
        url=link or next((each.url for each in enclosures), ""),
        title=_line(item, "title", MAX_TITLE),
        teaser_html=escape(_text(item, "summary"), quote=False),
        issued=moment_of(_text(item, "date_published")),
        updated=moment_of(_text(item, "date_modified")),
        body_html=_text(item, "content_html") or escape(_text(item, "content_text"), quote=False),
        base=link or url,
        authors=fields.names(_text(each, "name") for each in _objects(item, "authors") + _objects(item, "author")),
        categories=fields.names(tag for tag in _list(item, "tags") if isinstance(tag, str)),
        enclosures=enclosures,
    )
