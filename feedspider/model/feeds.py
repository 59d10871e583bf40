"""A feed as the catalogue keeps it. Records are stored as arrays: add fields only at the end, with a default."""

import base64
import time
from typing import Any

from msgspec import Struct
from xxhash import xxh3_64_digest

from feedspider.web import groups

STALE_AFTER = 365 * 86400
TIERS = ("fast", "known", "extra")
KINDS = ("posts", "comments", "podcast", "events")
WORKING = ("active", "stale", "undated", "empty")
STATUSES = (*WORKING, "dead", "retired", "unverified", "removed")
FIELDS = (
    *("id", "url", "title", "site_url", "groups", "organization", "language", "format", "status", "kind", "tier"),
    *("aliases", "found_on", "found_by", "first_seen", "last_entry", "titled", "description", "entries_per_month"),
)


class Seen(Struct, array_like=True, frozen=True):
    """The entries that a feed has had, the latest first."""

    marks: bytes = b""
    held: int = 0  # so many of the marks are of entries that it holds now
    departed: bytes = b""  # short keys


class Polling(Struct, array_like=True):
    """What the poller remembers of a feed that has been verified."""

    due: int = 0
    reason: str = ""  # why then; a key of schedule.REASONS
    etag: str = ""
    modified: str = ""
    digest: int = 0  # of the body
    size: int = 0
    fetched: int = 0  # when the body was last downloaded
    seen: Seen = Seen()
    sketch: bytes = b""
    rhythm: bytes = b""
    history: bytes = b""
    ttl: int = 0
    failures: int = 0
    failing_since: int = 0
    not_before: int = 0  # from Retry-After
    moving_to: str = ""
    moves_seen: int = 0
    ignored_etags: int = 0


class Listing(Struct, array_like=True):
    """A record without its polling state, which is most of its size."""

    id: str
    url: str
    title: str = ""
    site_url: str = ""
    groups: int = 0
    organization: str = ""
    language: str = ""
    format: str = ""
    state: str = "active"  # one of STATUSES, but never "stale" or "undated": those follow from `last_entry`
    kind: str = "posts"
    chosen_tier: str = ""
    aliases: list[str] = []
    found_on: str = ""
    found_by: str = ""
    first_seen: int = 0
    last_entry: int = 0
    titled: bool = True
    declared: bool = False  # a link tag names it, however it was found first
    by_hand: bool = False
    sites: list[str] = []  # those it is credited to
    note: str = ""  # why it does not work
    description: str = ""
    categories: tuple[str, ...] = ()  # its own, and its entries' commonest
    entries_per_month: float | None = None

    @property
    def works(self) -> bool:
        return self.state in WORKING

    def status(self, now: float) -> str:
        if self.state != "active":
            return self.state
        if not self.last_entry:
            return "undated"
        return "stale" if self.last_entry < now - STALE_AFTER else "active"

    @property
    def tier(self) -> str:
        """Empty for a feed that is not polled."""
        if not self.format or self.state in ("retired", "removed"):
            return ""
        if self.chosen_tier or self.by_hand:
            return self.chosen_tier or "known"
        # Official warnings often come with no titles to speak of.
        if not self.groups & (groups.GOV.bit | groups.MIL.bit) and (self.kind == "comments" or not self.titled):
            return "known" if self.organization and self.kind != "comments" else ""
        return "known" if self.organization else "extra"

    def fields(self, now: float) -> dict[str, Any]:
        """The feed as users get it."""
        return {
            "id": self.id,
            "url": self.url,
            "title": self.title,
            "site_url": self.site_url,
            "groups": groups.names(self.groups),
            "organization": self.organization,
            "language": self.language,
            "format": self.format,
            "status": self.status(now),
            "kind": self.kind,
            "tier": self.tier,
            "aliases": self.aliases,
            "found_on": self.found_on,
            "found_by": self.found_by,
            "first_seen": iso(self.first_seen),
            "last_entry": iso(self.last_entry),
            "titled": self.titled,
            "description": self.description,
            "entries_per_month": self.entries_per_month,
        }


class Feed(Listing, array_like=True):
    polling: Polling | None = None


def feed_id(url_key: str) -> str:
    """Starts with a letter, so that no spreadsheet takes it for a number."""
    return "f" + base64.b32encode(xxh3_64_digest(url_key.encode())).decode().lower()[:12]


def iso(moment: float) -> str | None:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment)) if moment else None
