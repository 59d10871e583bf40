"""What is known of a site."""

from enum import StrEnum

from msgspec import Struct

from feedspider.model.failures import Failure


class Stop(StrEnum):
    """Why a site is no longer read, though it has links left."""

    SITE_CAP = "site cap"
    DOMAIN_CAP = "domain cap"
    EARLY = "early stop"  # none of them is promising


class Slash(StrEnum):
    """What a site's redirects do to the end of a path."""

    ADDED = "added"
    DROPPED = "dropped"


class SiteState(Struct, frozen=True, kw_only=True):
    """A site's present visit. Only the fields that a decision has changed are written back."""

    origin: str = ""  # where its pages are asked for; empty if the site is not on record
    visit: int = 0  # its number. What has been fetched or tried is forgotten from one visit to the next
    visited: int = 0  # when a page was last asked for

    # Origins to try if it does not answer.
    untried_origins: tuple[str, ...] = ()
    tried_origins: tuple[str, ...] = ()
    linked_as: str = ""  # another origin by which a link has named it
    earlier_origin: str = ""  # where pages were read before one of them redirected

    failure: Failure | None = None  # the last one, if no page has been read since
    failures_in_a_row: int = 0
    moved_to: str = ""  # the other site's address that its front page redirects to
    stop: Stop | None = None
    dropped: bool = False  # it had more links or candidates than are kept
    gave_way: bool = False  # its links left were dropped to make room, so to go deeper it needs a new visit
    slash: Slash | None = None
    feed_name: str = ""  # the file name of the feed at its root, which its folders' feeds may share
    fruitful_at: int = 0  # its count of pages when it last yielded a feed
    has_feed: bool = False
    substitute: str = ""  # the best news sitemap or list of articles so far
    substitute_merit: int = 0
    pages_looked_at: int = 0  # for a list of articles
    offers_feed: bool = False  # a feed that it offers works, so there is no need to guess

    tenants: int = 0  # its folders that seeds have named
    hub_listing: str = ""  # the path of a hub's listing; empty for all other sites
    hub_due: int = 0  # when its next round may begin

    # Counters. Jobs in other lanes raise some of these, so each is written as a difference.
    pages: int = 0  # charged against the cap
    pages_read: int = 0
    redirects: int = 0
    barred: int = 0  # links that robots.txt bars
    withheld: int = 0  # the same, of addresses that may lead to feeds
    nofollow: int = 0  # pages so marked
    blocked: int = 0
    failed: int = 0
    set_aside: int = 0


COUNTERS = frozenset({"pages", "pages_read", "redirects", "barred", "withheld", "blocked", "failed", "set_aside"})


class Tenant(Struct, frozen=True, omit_defaults=True):
    """What became of the start page of a seed in a folder."""

    failure: Failure | None = None
    moved_to: str = ""  # an address outside the folder


class SiteRecord(Struct, frozen=True):
    """A site with the work that it has left."""

    site: str
    state: SiteState = SiteState()
    links_queued: int = 0
    has_jobs: bool = False
