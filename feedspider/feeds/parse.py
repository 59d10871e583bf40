"""Bytes to a parsed feed."""

import calendar
import io
import json
import re
import string
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

import feedparser

from feedspider.feeds.pruning import MAX_SUMMARY, pruned
from feedspider.feeds.sniff import Body, sniff
from feedspider.web.replies import Failure
from feedspider.web.text import decode, tidy, untagged
from feedspider.web.urls import normalise

MAX_TAGS = 1_000_000
MAX_TAGS_READ = 400_000  # after pruning, with character references
MAX_ENTRIES = 20_000
MAX_EXPANSION = 1_000_000
MAX_TITLE = 300

_START = re.compile(r"<(?:!DOCTYPE\s+(?:rss|feed|rdf)|(?:\w+:)?(?:rss|feed|RDF)[\s>])", re.I)
_ENTITY = re.compile(r"""<!ENTITY\s+(\w+)\s+(?:"([^"]*)"|'([^']*)')""")
_FORMATS = {"rss090": "rss0.9", "rss10": "rss1.0", "rss20": "rss2.0", "rss": "rss2.0"}


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    url: str
    title: str
    summary: str
    published: int  # Unix time, or 0
    audio: bool = False
    event: bool = False


@dataclass(frozen=True, slots=True)
class ParsedFeed:
    format: str
    title: str
    home: str
    language: str
    ttl: int  # seconds
    entries: list[Entry]  # newest first


def parse_feed(body: bytes, url: str, summaries: bool = True, charset: str | None = None) -> ParsedFeed | Failure:
    """Without `summaries`, only those are read that it takes to tell an entry, or the language."""
    kind = sniff(body)
    if kind is not Body.JSON and kind is not Body.XML_FEED:
        return Failure.NOT_FEED
    if body.count(b"{" if kind is Body.JSON else b"<") > MAX_TAGS:
        return Failure.TOO_LARGE
    feed = _parse_json(body, url) if kind is Body.JSON else _parse_xml(decode(body, charset), url, summaries)
    if isinstance(feed, ParsedFeed):
        dates = [entry.published for entry in feed.entries if entry.published]
        if dates and dates == sorted(dates) and dates[0] < dates[-1]:
            feed.entries.reverse()
    return feed


def _parse_xml(text: str, url: str, summaries: bool) -> ParsedFeed | Failure:
    if not (start := _START.search(text)):
        return Failure.NOT_FEED
    text = text[start.start() :]
    entities = _ENTITY.findall(text) if "<!ENTITY" in text else []
    if len(entities) > 500 or text.count("<item") + text.count("<entry") > MAX_ENTRIES:
        return Failure.TOO_LARGE
    if sum(len(one + other) * text.count(f"&{name};") for name, one, other in entities) > MAX_EXPANSION:
        return Failure.TOO_LARGE
    data = pruned(text, summaries)
    if data.count(b"<") + data.count(b"&") > MAX_TAGS_READ:
        return Failure.TOO_LARGE
    try:
        parsed = feedparser.parse(
            io.BytesIO(data),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception:  # feedparser lets all kinds of errors escape on broken input
        return Failure.NOT_FEED
    version, head = parsed.get("version"), parsed.feed
    if not version or not (parsed.entries or head.get("title") or head.get("link")):
        return Failure.NOT_FEED
    return ParsedFeed(
        "atom" if version.startswith("atom") else _FORMATS.get(version, "rss0.9"),
        _title(head),
        _link(head.get("link"), url),
        str(head.get("language") or ""),
        int(ttl) * 60 if re.fullmatch(r"[0-9]{1,6}", ttl := str(head.get("ttl"))) else 0,
        [_xml_entry(item, url) for item in parsed.entries],
    )


def _title(item: Any) -> str:
    title = str(item.get("title") or "")[: MAX_TITLE * 10]
    is_html = "html" in (item.get("title_detail") or {}).get("type", "")
    return tidy(untagged(title) if is_html else title)[:MAX_TITLE]


def _link(href: object, base: str) -> str:
    return (normalise(href, base) or "") if href and isinstance(href, str) else ""


def _entry_link(href: object, base: str) -> str:
    """With its fragment, which may be all that tells one entry of a page from the next."""
    url, fragment = _link(href, base), str(href).partition("#")[2].strip()
    return f"{url}#{quote(tidy(fragment[:200]), safe=string.punctuation)}" if url and fragment else url


def _xml_entry(item: Any, base: str) -> Entry:
    fields = dict(item)  # FeedParserDict's own look-ups are slow
    when = fields.get("published_parsed") or fields.get("updated_parsed") or fields.get("created_parsed")
    link = fields.get("feedburner_origlink") or fields.get("link") or ""
    if fields.get("guidislink") and not link.startswith(("http", "/")):
        link = ""
    return Entry(
        tidy(str(fields.get("id") or ""))[:1000],
        _entry_link(link, base),
        _title(fields),
        tidy(untagged(str(fields.get("summary") or "")[:20_000]))[:MAX_SUMMARY],
        max(calendar.timegm(when), 0) if when and 1970 < when[0] < 3000 else 0,
        any(each.get("rel") == "enclosure" and "audio" in each.get("type", "") for each in fields.get("links", ())),
        any(name.endswith(("startdate", "dtstart")) for name in fields),
    )


def _parse_json(body: bytes, url: str) -> ParsedFeed | Failure:
    try:
        head = json.loads(decode(body), strict=False)
    except (ValueError, RecursionError):
        return Failure.NOT_FEED
    if "jsonfeed.org/version" not in str(head.get("version")) or not isinstance(items := head.get("items"), list):
        return Failure.NOT_FEED
    if len(items) > MAX_ENTRIES:
        return Failure.TOO_LARGE
    entries = [_json_entry(item, url) for item in items if isinstance(item, dict)]
    title, home = _field(head, "title")[:MAX_TITLE], _link(head.get("home_page_url"), url)
    return ParsedFeed("json", title, home, _field(head, "language"), 0, entries)


def _field(item: dict[str, Any], name: str) -> str:
    value = item.get(name)
    return tidy(str(value)[:20_000]) if isinstance(value, str | int | float) else ""


def _json_entry(item: dict[str, Any], base: str) -> Entry:
    try:
        when = datetime.fromisoformat(_field(item, "date_published") or _field(item, "date_modified"))
        published = int(when.replace(tzinfo=when.tzinfo or UTC).timestamp()) if 1970 < when.year < 3000 else 0
    except ValueError:
        published = 0
    summary = _field(item, "summary") or _field(item, "content_text") or tidy(untagged(_field(item, "content_html")))
    attachments = item.get("attachments")
    return Entry(
        _field(item, "id")[:1000],
        _entry_link(item.get("url"), base),
        _field(item, "title")[:MAX_TITLE],
        summary[:MAX_SUMMARY],
        published,
        isinstance(attachments, list)
        and any("audio" in _field(a, "mime_type") for a in attachments if type(a) is dict),
    )
