"""An entry as users get it."""

from typing import Any

from feedspider.model.entries import Entry
from feedspider.model.feeds import Listing, iso
from feedspider.web import groups


def entry_row(entry: Entry, feed: Listing, now: float, correction: bool = False) -> dict[str, Any]:
    return {
        "feed": feed.id or None,
        "feed_url": feed.url,
        "id": entry.id or entry.url,
        "url": entry.url,
        "title": entry.title,
        "summary": entry.summary,
        "content": entry.content,
        "authors": entry.authors,
        "categories": entry.categories,
        "enclosures": [enclosure._asdict() for enclosure in entry.enclosures],
        "published": iso(entry.published),
        "updated": iso(entry.updated),
        "seen": iso(now),
        "correction": correction,
        "feed_title": feed.title,
        "organization": feed.organization,
        "groups": groups.names(feed.groups),
        "language": feed.language,
    }
