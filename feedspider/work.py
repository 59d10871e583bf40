"""The units of work that pass between the frontier and a worker."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from msgspec import Struct

from feedspider.model.feeds import Feed
from feedspider.model.finds import Link
from feedspider.web.cookies import Jar
from feedspider.web.groups import MASKS

if TYPE_CHECKING:
    from feedspider.read.lists.seeds import Seed

# Work that belongs to no site has one of these as its owner, and a view of the same name serves it.
HEAD, PING, ADD, REPAIR = "@head", "@ping", "@add", "@repair"


class Kind(StrEnum):
    PAGE = "page"
    CANDIDATE = "candidate"
    ROBOTS = "robots"  # a redirect of robots.txt
    RECHECK = "recheck"  # a known feed, fetched again to compare it with a candidate
    POLL = "poll"
    HEAD = "head"
    READ = "read"


class Job(Struct, omit_defaults=True):
    """One request to make. Each redirect is a job of its own, so that it waits for its own lane."""

    kind: Kind
    url: str = ""  # empty for a poll's first request: the record has the address
    site: str = ""
    found_by: str = ""
    found_on: str = ""
    via: list[str] = []  # the addresses that redirected here
    address: str = ""  # the first of them whose redirect was temporary
    cookies: Jar = ()  # set during those redirects
    tries: int = 0
    fallback: str = ""  # the address as the page wrote it, if `url` is a likelier form of it
    family: str = ""  # refusals are counted by family,
    limit: int = 0  # and at this many the job is dropped
    guess: bool = False
    tier: str = ""
    feed: str = ""
    slot: str = ""  # a poll's member in the schedule
    alias: int = 0  # a poll is trying the feed's nth alias,
    failure: str = ""  # since its own address failed thus
    status: int = 0
    entry: str = ""
    method: str = "GET"
    then: "Job | None" = None  # the candidate that waits for a recheck
    rechecked: dict[str, tuple[bytes, int]] = {}  # feed id: its sketch and its last entry's time


class View(Struct):
    """The part of the frontier that a run works on. Runs with equal views share their progress through it."""

    id: str = ""
    rank: int = 9  # a lower rank has the right of way in a lane
    mask: int = 0  # groups
    scoped: bool = False  # the run's own seeds, and nothing that they link to
    anywhere: bool = False  # any site, as far as the terms allow
    hubs: bool = False
    include: list[str] = []
    require: list[str] = []
    exclude: list[str] = []
    max_pages: int = 50
    max_domain_pages: int = 1000
    promote_until: int = 0  # for a tier: polls due up to this Unix time are taken; -1 means up to now


class SiteFacts(Struct):
    pages: int = 0
    read: int = 0
    redirects: int = 0
    fails: int = 0
    domain_pages: int = 0
    floor: int = 0  # the worth of its worst link, if it has all the links that it may keep
    seeded: int = 0  # the groups of the seeds that cover it
    hub: str = ""
    failure: str = ""  # the name of its last one
    alternatives: str = ""  # other origins to try if it has never answered


class Lease(Struct):
    """A job, and the right to its lane until the acknowledgement."""

    view: str
    queue: str
    member: str
    lane: str
    token: str
    job: Job
    facts: SiteFacts
    score: int = 0  # of a page
    strikes: int = 0  # leases of this job that were never acknowledged
    done: bool = False  # its address has been fetched before
    over_cap: bool = False
    known: str = ""  # the id of the feed at its address
    feed: Feed | None = None  # the record of `known` or of the job's feed,
    stored: bytes = b""  # and that record as stored

    @property
    def owner(self) -> str:
        return self.queue.partition(" ")[0]

    @property
    def worth(self) -> int:
        """A page's score without the groups that are stored with it."""
        return self.score // MASKS

    @property
    def path(self) -> str:
        """A queued link's path as stored, which on a hub may name a round."""
        return self.member.partition("\t")[0]

    @property
    def on_behalf(self) -> bool:
        """Whether the job belongs to a site's crawl."""
        return self.queue[0] != "@"


@dataclass(slots=True)
class NewJob:
    job: Job
    owner: str
    wait: float = 0
    rank: int = 1
    once: str = ""  # the owner gets one job with this mark, ever


@dataclass(slots=True)
class Ack:
    """Everything that a finished job changes in the frontier. It is stored in one step."""

    lease: Lease
    rest: float = 0  # seconds for which the lane stays closed
    hold: float = 0  # the same for all of a platform's lanes, at the server's request
    slow: float = 0  # Crawl-delay
    keep: bool = False  # the job stays in its queue
    wait: float = 0  # a kept job, or a page's site, waits this long
    set_aside: bool = False
    done: list[str] = field(default_factory=list)  # a path bars pages, and a whole URL bars candidates
    charge: bool = False  # one page against the caps
    park: str = ""  # "site" or "domain"
    cap: int = 0
    facts: dict[str, str | int] = field(default_factory=dict)  # of the job's site; "" deletes
    owner_facts: dict[str, str | int] = field(default_factory=dict)
    tally: list[str] = field(default_factory=list)  # counters of the job's site to raise by one
    owner_tally: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    retry: tuple[int, int] | None = None  # a page goes back with this score and this number of tries
    jobs: list[NewJob] = field(default_factory=list)
    heir: "Seed | None" = None  # a seed has redirected to this site
