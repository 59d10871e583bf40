"""A feed as the catalogue keeps it. Records are stored as arrays, so any change to their fields is a new format."""

import base64
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace
from xxhash import xxh3_64_digest

from feedspider.model.failures import Failure
from feedspider.model.finds import Way

STALE_AFTER = 365 * 86400
SITEMAP, PAGE = "sitemap", "page"  # the formats of substitutes
TIERS = ("fast", "known", "extra")


class Kind(StrEnum):
    POSTS = "posts"
    COMMENTS = "comments"
    PODCAST = "podcast"
    EVENTS = "events"
    TOPIC = "topic"  # a generator has made it for a term or a folder


UNLISTED_KINDS = {Kind.COMMENTS: "comment feeds", Kind.TOPIC: "topic feeds"}


class Event(StrEnum):
    APPEARED = "appeared"
    MOVED = "moved"
    DIED = "died"


class Sign(StrEnum):
    """How much speaks for a feed's being a topic."""

    CLEAR = "clear"  # it is one, unless it is all that the site has
    SUBSET = "subset"  # it is one if it has enough siblings


class State(StrEnum):
    ACTIVE = "active"
    EMPTY = "empty"
    DEAD = "dead"
    RETIRED = "retired"
    UNVERIFIED = "unverified"
    REMOVED = "removed"
    ARCHIVED = "archived"  # it was captured, and is not known to be live


# What users see. An active feed is stale or undated by its `last_entry`.
STATUSES = (State.ACTIVE, "stale", "undated", *list(State)[1:])


class Reason(StrEnum):
    """Why the next poll is when it is."""

    NEW = "new"
    RHYTHM = "rhythm"
    LEAST = "least"
    MOST = "most"
    FIXED = "fixed"
    HINT = "hint"
    RETRY = "retry"
    FAILING = "failing"
    GAP = "gap"
    ALIAS = "alias"
    CLOCK = "clock"


class Seen(Struct, array_like=True, frozen=True):
    """The entries that a feed has had, the latest first."""

    marks: bytes = b""
    held: int = 0  # so many of the marks are of entries that it holds now
    departed: bytes = b""  # short keys
    unmarked: bytes = b""  # the keys that a store of format 1 had
    most_held: int = 0


class Polling(Struct, array_like=True, frozen=True, kw_only=True):
    """What the poller remembers of a feed that has been verified."""

    due: int = 0
    reason: Reason = Reason.NEW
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
    failing_since: int = 0
    not_before: int = 0  # from Retry-After
    moving_to: str = ""
    moves_seen: int = 0
    ignored_etags: int = 0
    cut_short: bool = False  # the body broke off, so the sketch may lack entries
    oldest: int = 0  # the date of the oldest entry that it holds
    odd_downloads: int = 0  # in a row, each of which would have given it a label that stops its polling
    shapes: bytes = b""  # of a page: hashes of the forms that its articles' addresses have had
    links_to: str = ""  # the domain that most of its entries linked to when it was found


class Twin(Struct, array_like=True, frozen=True):
    """An alias that was merged for holding the same entries, and so may yet prove to be another stream."""

    url: str
    found_by: Way | None = None
    found_on: str = ""
    aliases: tuple[str, ...] = ()  # those that redirect to it
    sites: tuple[str, ...] = ()  # those of the feed's sites that only this address has brought
    is_copy: bool = False  # the feed's own site does not vouch for it
    top: bytes = b""  # the key of its newest entry when it last agreed with the feed
    asked: int = 0  # when it was last due to be read
    gap: int = 4  # polls from one reading to the next
    polls_since: int = 0
    suspect: bytes = b""  # the key of an entry that only it had at the last reading


class Listing(Struct, array_like=True, frozen=True):
    """A record without its polling state, which is most of its size."""

    id: str
    url: str
    title: str = ""
    site_url: str = ""
    groups: tuple[str, ...] = ()
    organization: str = ""
    language: str = ""
    format: str = ""
    state: State = State.ACTIVE
    kind: Kind = Kind.POSTS
    chosen_tier: str = ""
    aliases: tuple[str, ...] = ()
    found_on: str = ""
    found_by: Way | None = None
    first_seen: int = 0
    last_entry: int = 0
    titled: bool = True
    declared: bool = False  # a link tag names it, however it was found first
    by_hand: bool = False
    sites: tuple[str, ...] = ()  # those it is credited to
    failure: Failure | None = None  # why it does not work, or why its last poll failed
    failures: int = 0  # polls in a row
    description: str = ""
    categories: tuple[str, ...] = ()  # its own, and its entries' commonest
    entries_per_month: float | None = None
    twins: tuple[Twin, ...] = ()
    offered_on: tuple[str, ...] = ()  # pages of its sites that offer it, besides `found_on`
    is_chosen: bool = False  # a listing of feeds offers it, or the user has named it or its page; so it is no topic
    last_success: int = 0  # when it last answered as a feed
    captured: int = 0  # when, if it is archived
    topic_sign: Sign | None = None
    event: Event = Event.APPEARED  # the last one
    changed: int = 0  # when that was; 0 stands for `first_seen`

    @property
    def found_page(self) -> str:
        """`found_on` may name an archive instead."""
        return self.found_on if self.found_on.startswith(("http://", "https://")) else ""

    @property
    def own_sites(self) -> tuple[str, ...]:
        """Without those that only hold a copy."""
        if not self.twins:
            return self.sites
        copying = {site for twin in self.twins if twin.is_copy for site in twin.sites}
        return tuple(site for site in self.sites if site not in copying)

    @property
    def own_aliases(self) -> list[str]:
        copies = {url for twin in self.twins if twin.is_copy for url in (twin.url, *twin.aliases)}
        return [url for url in self.aliases if url not in copies]

    @property
    def is_failing(self) -> bool:
        return self.failures > 0 and self.state is not State.REMOVED

    @property
    def is_substitute(self) -> bool:
        return self.format in (SITEMAP, PAGE)

    @property
    def works(self) -> bool:
        return self.state is State.ACTIVE or self.state is State.EMPTY

    @property
    def is_listed(self) -> bool:
        """Whether lists have it unless they are asked otherwise."""
        return self.works and self.kind not in UNLISTED_KINDS and not self.is_substitute

    def status(self, now: float) -> str:
        if self.state is not State.ACTIVE:
            return self.state.value
        if not self.last_entry:
            return "undated"
        return "stale" if self.last_entry < now - STALE_AFTER else "active"

    @property
    def tier(self) -> str:
        """Empty for a feed that is not polled."""
        if not self.format or self.state in (State.RETIRED, State.REMOVED, State.ARCHIVED):
            return ""
        if self.chosen_tier or self.by_hand:
            return self.chosen_tier or "known"
        if self.kind is Kind.TOPIC:
            return ""
        # Official warnings often come with no titles to speak of, and may look like comments.
        is_official = "gov" in self.groups or "mil" in self.groups
        if self.kind is Kind.COMMENTS and not is_official:
            return ""
        if self.organization:
            return "known"
        return "extra" if self.titled or is_official or self.is_substitute else ""


class Feed(Listing, array_like=True, frozen=True):
    polling: Polling | None = None


def polling_of(feed: Feed) -> Polling:
    assert feed.polling, "only a verified feed is polled"
    return feed.polling


def with_event_noted(old: Feed, new: Feed, now: int) -> Feed:
    if old.works and new.state in (State.DEAD, State.RETIRED):
        return replace(new, event=Event.DIED, changed=now)
    if new.works and not old.works:
        return replace(new, event=Event.APPEARED, changed=now)
    has_been_polled = old.polling and old.polling.history  # before that, its twins are still being sorted
    return replace(new, event=Event.MOVED, changed=now) if new.url != old.url and has_been_polled else new


class Sighting(Struct, frozen=True):
    """Where and how a feed's address was met."""

    url: str  # the address to list: the last one before any temporary redirect
    found_by: Way | None = None
    found_on: str = ""
    aliases: tuple[str, ...] = ()  # the others that the redirects passed through
    tier: str = ""
    named: bool = False  # the user has named the page
    archive: str = ""  # the name of the one that it was met in
    groups: tuple[str, ...] = ()  # those that the user has it join
    # If it could not be verified: why, and what to record it as.
    failure: Failure | None = None
    state: State = State.UNVERIFIED


class Change(Struct, frozen=True):
    """A record to write, if what it was decided from is still as it was read."""

    feed: Feed
    deleted: tuple[Feed, ...] = ()
    polled: bool = False  # it goes back in the schedule, even if its time there is the same


def feed_id(url_key: str) -> str:
    """Starts with a letter, so that no spreadsheet takes it for a number."""
    return "f" + base64.b32encode(xxh3_64_digest(url_key.encode())).decode().lower()[:12]
