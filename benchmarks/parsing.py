"""Verifying real feeds, beside feedparser with its defaults."""

import calendar
import io
import time

import feedparser

from feedspider.feeds.admission import Sighting, new_feed
from feedspider.feeds.parse import parse_feed
from feedspider.web.replies import Reply
from feedspider.web.text import tidy, untagged
from feedspider.web.urls import normalise

URL = "https://example.org/feed"


def verify(body):
    """All that the product does with a candidate: parse it, label it, and take its identity."""
    parsed = parse_feed(body, URL, summaries=False)
    new_feed(Sighting(URL, [], "hand", ""), Reply(URL, 200, body=body), parsed, int(time.time()))
    return parsed


def title_of(item):
    is_html = "html" in item.get("title_detail", {}).get("type", "")
    return tidy(untagged(item.get("title", "")) if is_html else item.get("title", ""))[:300]


def theirs_as_ours(parsed):
    """feedparser's reading in the product's forms: plain text, absolute links, and FeedBurner's original link."""
    rows = []
    for item in map(dict, parsed.entries):
        when = item.get("published_parsed") or item.get("updated_parsed") or item.get("created_parsed")
        link = item.get("feedburner_origlink") or item.get("link", "")
        is_address = link and (not item.get("guidislink") or link.startswith(("http", "/")))
        date = calendar.timegm(when) if when and 1970 < when[0] < 3000 else 0
        rows.append((title_of(item), tidy(item.get("id", "")), (is_address and normalise(link, URL)) or "", date))
    return title_of(parsed.feed), sorted(rows)


def timed(function, bodies):
    start = time.process_time()
    return [function(body) for body in bodies], (time.process_time() - start) / len(bodies) * 1000


def run(lab):
    files = [path for path in sorted((lab / "corpus" / "feeds").iterdir()) if path.suffix not in (".tsv", ".json")]
    bodies = [path.read_bytes() for path in files]
    theirs, their_time = timed(lambda body: feedparser.parse(io.BytesIO(body)), bodies)
    ours, our_time = timed(verify, bodies)
    differing = [
        path.name
        for path, mine, other in zip(files, ours, theirs, strict=True)
        if (mine.title, sorted((e.title, e.id, e.url.partition("#")[0], e.published) for e in mine.entries))
        != theirs_as_ours(other)
    ]
    yield f"{len(files)} XML feeds: {our_time:.1f} ms against {their_time:.1f}, {their_time / our_time:.1f} times"
    yield f"files whose titles, ids, links or dates differ: {len(differing)} {' '.join(differing)}"
