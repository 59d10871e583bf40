"""Feeds, entries and sites as users get them."""

import time
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from feedspider.model.feeds import Listing

if TYPE_CHECKING:
    from feedspider.model.entries import Entry

Row = dict[str, Any]


def iso(moment: float) -> str | None:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment)) if moment else None


def feed_row(feed: Listing, now: float) -> Row:
    return {
        "id": feed.id,
        "url": feed.url,
        "title": feed.title,
        "site_url": feed.site_url,
        "groups": list(feed.groups),
        "organization": feed.organization,
        "language": feed.language,
        "format": feed.format,
        "status": feed.status(now),
        "kind": str(feed.kind),
        "tier": feed.tier,
        "aliases": list(feed.aliases),
        "found_on": feed.found_on,
        "found_by": str(feed.found_by or ""),
        "first_seen": iso(feed.first_seen),
        "last_entry": iso(feed.last_entry),
        "titled": feed.titled,
        "description": feed.description,
        "entries_per_month": feed.entries_per_month,
        "last_success": iso(feed.last_success),
        "failures": feed.failures,
        "last_error": str(feed.failure) if feed.failure else None,
        "captured": iso(feed.captured),
        "change": str(feed.event),
        "changed": iso(feed.changed or feed.first_seen),
    }


def entry_row(entry: "Entry", feed: Listing, now: float, correction: bool = False) -> Row:
    """Without `earlier_in`, `link_status` and `cursor`, which it gets later."""
    return {
        "feed": feed.id or None,
        "feed_url": feed.url,
        "id": entry.id or entry.url,
        "url": entry.url,
        "title": entry.title,
        "summary": entry.summary,
        "content": entry.content,
        "authors": list(entry.authors),
        "categories": list(entry.categories),
        "enclosures": [enclosure._asdict() for enclosure in entry.enclosures],
        "published": iso(entry.published),
        "updated": iso(entry.updated),
        "seen": iso(now),
        "correction": correction,
        "feed_title": feed.title,
        "organization": feed.organization,
        "groups": list(feed.groups),
        "language": feed.language,
    }


class Verdict(StrEnum):
    """A site's `outcome`."""

    FOUND = "feeds found"
    NONE = "none"
    CAPPED = "cap reached"
    BLOCKED = "blocked"
    BARRED = "barred by robots.txt"
    UNREACHABLE = "unreachable"
    GONE = "gone"
    UNFINISHED = "unfinished"
    NOT_VISITED = "not visited"
    HUB = "hub"
    NO_ADDRESS = "no address"  # a row of the user's list that could not be read


class SiteSummary(Struct, frozen=True):
    site: str
    outcome: Verdict
    detail: str = ""
    pages: int = 0
    feeds: tuple[Listing, ...] = ()  # working or not
    moved_to: tuple[str, ...] = ()  # the addresses that it redirects to
    organization: str = ""
    groups: tuple[str, ...] = ()
    is_seed: bool = False
    links_queued: int = 0
    start: str = ""  # of a seed: its address
    visited: int = 0
    substitute: str = ""  # what can be followed in place of a feed
    beyond: tuple[Listing, ...] = ()  # of a folder: the site's other feeds, but for those of its other tenants

    @property
    def listed(self) -> list[Listing]:
        return [feed for feed in self.feeds if feed.is_listed]

    @property
    def reached(self) -> tuple[Listing, ...]:
        """All that its address leads to, whoever they are credited to."""
        return self.feeds + self.beyond


def site_row(site: SiteSummary) -> Row:
    return {
        "site": site.site,
        "organization": site.organization,
        "groups": list(site.groups),
        "outcome": str(site.outcome),
        "detail": site.detail,
        "feeds": len(site.listed),
        "pages": site.pages,
        "visited": iso(site.visited),
        "substitute": site.substitute,
    }


FEED_FIELDS = tuple(feed_row(Listing("", ""), 0))
SITE_FIELDS = tuple(site_row(SiteSummary("", Verdict.NONE)))
