"""What a decision is given besides its job, and what it returns."""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

from feedspider.model.feeds import Feed, Sighting
from feedspider.model.finds import Link
from feedspider.model.groups import Names
from feedspider.model.jobs import NewJob
from feedspider.model.sites import SiteState, Tenant
from feedspider.model.views import CrawlView


class Context(Struct, frozen=True, kw_only=True):
    """What the store knew when the job was leased."""

    view: CrawlView | None = None  # None for a duty
    site: SiteState = SiteState()  # of the job's address
    seed_groups: Names | None = None  # of the seeds that cover that site; None if there are none
    domain_pages: int = 0
    least_worth: int = 0  # if the site has all the links that it may keep, that of the worst

    owner_name: str = ""  # the site for whose sake the job is done
    owner: SiteState = SiteState()
    owner_is_busy: bool = False  # it has other candidates to try
    refusals: int = 0  # in a row, in the job's family

    is_settled: bool = False  # the candidate has been fetched before, or the entry has been published unchecked
    feed: Feed | None = None  # the job's own, or the one at a candidate's address


class Fate(StrEnum):
    """What becomes of the job itself."""

    DONE = "done"
    KEEP = "keep"  # it is leased again, after `wait`
    LEAVE = "leave"  # it stays queued, and this view leaves its queue until the site has something new
    PASS_OVER = "pass over"  # it stays queued for views with other terms
    SET_ASIDE = "set aside"


class Streak(StrEnum):
    """What the job does to its family's refusals in a row."""

    LONGER = "longer"
    ENDED = "ended"


class Outcome(Struct, frozen=True, kw_only=True):
    """Everything that a finished job changes in the frontier. It is stored in one step."""

    fate: Fate = Fate.DONE
    wait: float = 0  # seconds for a kept job; after a page, for all of its site's pages
    site: SiteState | None = None
    owner: SiteState | None = None
    tenant: tuple[str, Tenant] | None = None  # with its folder
    streak: Streak | None = None
    fetched: Sequence[str] = ()  # a path bars pages for the rest of the visit, and a whole address bars candidates
    for_this_round: bool = False  # they are fetched again in a hub's next round
    links: Sequence[Link] = ()
    jobs: Sequence[NewJob] = ()
    # These two are stored first, in steps of their own that are safe to repeat.
    seed_moves_to: str = ""
    unverified: Sighting | None = None


class RateLimitRule(Struct, frozen=True):
    """What 429s add up to, among all workers. Times are in seconds."""

    steps: tuple[float, ...]  # the least hold after the first in a row, the second, and so on
    memory: float  # for how long after a hold the row goes on
    domains: int  # so many of one address, within the window, hold that address
    window: float


class Pace(Struct, frozen=True):
    """How long others must wait after a job, in seconds."""

    rest: float = 0  # its lane
    hold: float = 0  # its domain or its whole platform, at the server's request
    slow: float = 0  # its site alone
    rate_limit: RateLimitRule | None = None  # after a 429
    is_served: bool = False  # the answer ends a row of 429s
