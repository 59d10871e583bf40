"""Reading real feeds, beside feedparser with its defaults: the time, and every field that differs."""

import calendar
import io
import time
from collections import defaultdict
from html import escape

import feedparser

from feedspider.read.feeds.fields import entry_link
from feedspider.read.feeds.parse import parse_feed
from feedspider.web.html import plain_line, text_of

URL = "https://example.org/feed"


def _text(detail):
    value = detail.get("value", "") if detail else ""
    return text_of(value if "html" in (detail or {}).get("type", "") else escape(value))


def _moment(item):
    when = item.get("published_parsed") or item.get("updated_parsed") or item.get("created_parsed")
    return calendar.timegm(when) if when and 1970 < when[0] < 3000 else 0


def their_fields(item):
    """feedparser's reading in the product's forms: plain text, absolute links, and FeedBurner's original link."""
    item = dict(item)
    enclosures = [each for each in item.get("links", ()) if each.get("rel") == "enclosure"]
    link = item.get("feedburner_origlink") or item.get("link", "")
    is_address = not item.get("guidislink") or link.startswith(("http", "/"))
    bodies = [_text(each) for each in item.get("content", ())]
    return {
        "id": plain_line(item.get("id", "")),
        "link": entry_link(link, URL) if is_address else "",
        "title": _text(item.get("title_detail"))[:300],
        "date": _moment(item),
        "authors": {plain_line(each.get("name") or each.get("email", "")) for each in item.get("authors", ())} - {""},
        "categories": {text_of(each.term or each.label or "") for each in item.get("tags", ())} - {""},
        "enclosures": {entry_link(each.get("href", ""), URL) for each in enclosures} - {""},
        "text": max(bodies, key=len, default="") or _text(item.get("summary_detail")),
    }


def our_fields(entry):
    return {
        "id": entry.id,
        "link": entry.url,
        "title": entry.title,
        "date": entry.published,
        "authors": set(entry.authors),
        "categories": set(entry.categories),
        "enclosures": {each.url for each in entry.enclosures},
        "text": text_of(entry.content),
    }


def differences(body):
    """Each as the field's name, our value and feedparser's."""
    ours = [our_fields(entry) for entry in parse_feed(body, URL).entries]
    theirs = [their_fields(item) for item in feedparser.parse(io.BytesIO(body)).entries]
    if len(ours) != len(theirs):
        return [("entries", len(ours), len(theirs))]

    def compared(mine):
        return [(name, a[name], b[name]) for a, b in zip(mine, theirs, strict=True) for name in a if a[name] != b[name]]

    return min(compared(ours), compared(ours[::-1]), key=len)


def _whole(body):
    return [(entry.summary, entry.content) for entry in parse_feed(body, URL).entries]


def _milliseconds(function, bodies):
    start = time.process_time()
    for body in bodies:
        function(body)
    return (time.process_time() - start) / len(bodies) * 1000


def run(lab):
    files = [path for path in sorted((lab / "corpus" / "feeds").iterdir()) if path.suffix not in (".tsv", ".json")]
    bodies = [path.read_bytes() for path in files]
    differing = defaultdict(set)
    for path, body in zip(files, bodies, strict=True):
        for name, _, _ in differences(body):
            differing[name].add(path.name)
    theirs = _milliseconds(lambda body: feedparser.parse(io.BytesIO(body)), bodies)
    for name, function in (("parsed", lambda body: parse_feed(body, URL)), ("with all content sanitised", _whole)):
        ours = _milliseconds(function, bodies)
        yield f"{len(files)} XML feeds, {name}: {ours:.1f} ms against {theirs:.1f}, {theirs / ours:.1f} times"
    for name, names in differing.items():
        yield f"{name} differs in {len(names)}: {' '.join(sorted(names))}"
