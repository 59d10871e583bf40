"""The part of the frontier that a run works on, and the limits that it keeps."""

from msgspec import Struct

from feedspider.model.groups import Names


class Terms(Struct, frozen=True):
    """What an address must contain, in lower case."""

    include: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.include or self.require or self.exclude)

    def are_met(self, url: str) -> bool:
        url = url.lower()
        included = not self.include or any(term in url for term in self.include)
        return included and all(term in url for term in self.require)

    def excludes(self, url: str) -> bool:
        return any(term in url.lower() for term in self.exclude)


class CrawlView(Struct, frozen=True, kw_only=True):
    """Runs with equal views share their progress through it."""

    id: str = ""
    groups: Names = frozenset()
    scoped: bool = False  # the run's own seeds, and nothing that they link to
    anywhere: bool = False  # any site, as far as the terms allow
    hubs: bool = False
    terms: Terms = Terms()
    thorough: bool = False  # it reads each site up to its cap, and fetches every candidate
    max_pages: int = 50
    max_domain_pages: int = 1000


class DutyView(Struct, frozen=True):
    id: str  # a Duty, a tier, or the name of one run of `read`
    rank: int  # a lower rank has the right of way in a lane, and any has it over a crawl
    is_tier: bool = False
    due_by: int = 0  # of a tier: only the polls that are due by this Unix time; 0 is now


View = CrawlView | DutyView
