"""The kinds of work. Each job is one request, and so each redirect is a job that waits for its own lane."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from feedspider.model.failures import Failure
from feedspider.model.finds import Way
from feedspider.model.groups import Names
from feedspider.web.cookies import Jar


class Duty(StrEnum):
    """A queue of work that is no part of a site's crawl. Each tier is one too."""

    PING = "ping"
    LINKS = "links"
    ADD = "add"
    REPAIR = "repair"
    IMPORT = "import"


class Route(Struct, frozen=True, omit_defaults=True):
    """The redirects that have led to a job's address."""

    via: tuple[str, ...] = ()
    lasting: str = ""  # the address to keep, if a redirect was temporary: the one before it
    cookies: Jar = ()


class _Job(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    url: str
    route: Route = Route()
    tries: int = 0

    @property
    def first_url(self) -> str:
        return self.route.via[0] if self.route.via else self.url

    @property
    def lasting_url(self) -> str:
        """Where the permanent redirects have led."""
        return self.route.lasting or self.url


class Page(_Job, frozen=True, kw_only=True):
    """Read a page of a site."""

    worth: int
    groups: Names = frozenset()
    found_on: str = ""  # set if the link promised feeds
    as_written: str = ""  # the link's own address, if `url` has been given the site's usual ending


class Snapshot(Struct, frozen=True, array_like=True):
    """A known feed as it has just been seen."""

    feed: str
    sketch: bytes = b""
    last_entry: int = 0


class PageRead(Struct, frozen=True, array_like=True):
    title: str
    links: tuple[str, ...]


class Verify(_Job, frozen=True, kw_only=True):
    """Find out whether a candidate is a feed."""

    way: Way
    found_on: str = ""
    fallbacks: tuple[str, ...] = ()  # other forms of the address, for when this one fails
    long_shot: bool = False
    family: str = ""  # refusals are counted by family,
    patience: int = 0  # and after this many in a row the job is dropped; 0 is never
    guess: bool = False  # needless once a feed that the site offers works
    spare: bool = False  # if it proves needless, it is left for a thorough run
    archive: str = ""  # the name of the one that it was met in
    groups: tuple[str, ...] = ()  # those that the user has it join
    as_page: bool = False  # a sitemap or a list of articles will do
    page: PageRead | None = None  # set once the page has been read, and WordPress's API is tried in its place
    named: bool = False  # the user has named its page, or a listing writes it out
    tier: str = ""
    rechecked: tuple[Snapshot, ...] = ()


class Compare(_Job, frozen=True, kw_only=True):
    """Read a feed's twin again, or the address that the feed says it has moved to."""

    feed: str
    is_announced: bool = False  # as its new address
    # The rest is for `add`, which wants the answer at once.
    by_hand: bool = False
    tier: str = ""
    rechecked: tuple[Snapshot, ...] = ()


class Recheck(_Job, frozen=True, kw_only=True):
    """Fetch a known feed again, to compare it with a candidate that may be its twin."""

    feed: str
    then: Verify | Compare


class Scout(_Job, frozen=True, kw_only=True):
    """See whether an address would do as a substitute for a site's feed."""

    may_be_page: bool = False  # if not, only a news sitemap will do


class RobotsHop(_Job, frozen=True, kw_only=True):
    """Follow a redirect of robots.txt."""


class StandIn(Struct, frozen=True):
    """A poll is trying an alias, since the feed's own address has failed."""

    number: int
    failure: Failure
    status: int


class Poll(_Job, frozen=True, kw_only=True):
    """It is queued with no `url`: the record has the address."""

    feed: str
    scheduled_as: str = ""  # its member in the schedule; empty for a ping
    stand_in: StandIn | None = None


class LinkCheck(_Job, frozen=True, kw_only=True):
    """Ask for the status of a new entry's link."""

    story: str
    method: str = "HEAD"


class Search(_Job, frozen=True, kw_only=True):
    """A short look at a site whose feed has died: one page, and the listings that it links to."""

    found_on: str = ""
    for_substitute: bool = False  # a list of articles will do


class Read(_Job, frozen=True, kw_only=True):
    """Fetch one page of a feed for `read`."""

    feed_url: str
    as_page: bool = False
    by_hand: bool = False


Job = Page | Verify | Compare | Recheck | Scout | RobotsHop | Poll | LinkCheck | Search | Read


class Priority(NamedTuple):
    """Lower goes first. A large family of look-alikes on a listing is likely the feeds themselves."""

    way: int = 0
    minus_family_size: int = 0
    position_on_page: int = 0


class NewJob(Struct, frozen=True):
    job: Job
    priority: Priority = Priority()
    wait: float = 0
    once: str = ""  # a visit gets only one job with this name
    duty: str = ""  # if none is named, it is done for whoever the present job is done for
