"""A site's outcome. "none" is said only of a site that was read to the end."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from feedspider.model.feeds import Listing
from feedspider.web import groups
from feedspider.web.replies import Failure

FOUND, NONE, CAPPED, BLOCKED = "feeds found", "none", "cap reached", "blocked"
BARRED, UNREACHABLE, GONE = "barred by robots.txt", "unreachable", "gone"
UNFINISHED, NOT_VISITED, HUB = "unfinished", "not visited", "hub"
NO_ADDRESS = "no address"  # a row of the user's list that could not be read
OUTCOMES = (FOUND, NONE, CAPPED, BLOCKED, BARRED, UNREACHABLE, GONE, UNFINISHED, NOT_VISITED, HUB)
SITE_FIELDS = ("site", "organization", "groups", "outcome", "detail", "feeds", "pages")

_BY_FAILURE = {
    Failure.BLOCKED: BLOCKED,
    Failure.RATE_LIMITED: BLOCKED,
    Failure.BLOCKLISTED: BLOCKED,
    Failure.BARRED: BARRED,
    Failure.GONE: GONE,
    Failure.PARKED: GONE,
}


class SiteRecord(NamedTuple):
    site: str
    facts: dict[str, str]
    queued: int

    def count(self, name: str) -> int:
        return int(self.facts.get(name, 0))


@dataclass
class SiteRow:
    site: str
    outcome: str
    detail: str
    pages: int
    feeds: list[Listing] = field(default_factory=list)  # working or not
    moved_to: list[str] = field(default_factory=list)  # the addresses that it redirects to
    organization: str = ""
    groups: int = 0
    is_seed: bool = False
    queued: int = 0

    @property
    def listed(self) -> list[Listing]:
        return [feed for feed in self.feeds if feed.works and feed.kind != "comments"]

    def by_way_of(self, url: str, target: "SiteRow") -> "SiteRow":
        detail = "; ".join(filter(None, (f"redirects to {target.site}", target.detail)))
        feeds = list({feed.id: feed for feed in self.feeds + target.feeds}.values())
        outcome = FOUND if self.outcome == FOUND else target.outcome
        return SiteRow(self.site, outcome, detail, target.pages, feeds, [url, *target.moved_to])

    def fields(self) -> dict[str, Any]:
        values = self.site, self.organization, groups.names(self.groups), self.outcome, self.detail
        return dict(zip(SITE_FIELDS, (*values, len(self.listed), self.pages), strict=True))


def _shortfall(record: SiteRecord) -> tuple[str, str] | None:
    """Why the look at one site is not a whole one."""
    facts, pages = record.facts, record.count("pages")
    failure = Failure[facts["failure"]] if "failure" in facts else None
    if failure and not record.count("read"):
        return _BY_FAILURE.get(failure, UNREACHABLE), failure.value
    if record.queued and ("parked" in facts or "capped" in facts):
        return CAPPED, f"pages read: {pages}; links left: {record.queued}"
    if not record.count("read"):
        return (
            (UNREACHABLE, Failure.REDIRECTS.value) if "redirects" in facts and not record.queued else (NOT_VISITED, "")
        )
    if record.queued or any(name.startswith("q:") for name in facts):
        return UNFINISHED, f"to be tried again: {failure.value}" if failure else "work is still queued"
    if "aside" in facts:
        return UNFINISHED, "some of its work was set aside"
    if "dropped" in facts:
        return CAPPED, "it has more links or candidates than are followed"
    if "withheld" in facts:
        return BARRED, "it bars an address that may lead to feeds"
    if "blocked" in facts:
        return BLOCKED, f"requests refused: {facts['blocked']}"
    if "failed" in facts:
        return UNREACHABLE, f"requests that kept failing: {facts['failed']}"
    if record.count("barred") > record.count("read"):
        return BARRED, f"links barred: {facts['barred']}"
    return None


def outcome_of(
    record: SiteRecord, subdomains: list[SiteRecord], feeds: list[Listing], more_subdomains: bool
) -> SiteRow:
    row = SiteRow(record.site, NONE, "", sum(each.count("pages") for each in (record, *subdomains)), feeds)
    if "hub" in record.facts:
        row.outcome = HUB
        return row
    short = _shortfall(record)
    for other in sorted(subdomains, key=lambda each: each.site):
        # A subdomain that no longer exists, or only redirects, hides nothing.
        dead_end = other.facts.get("failure") in ("DNS", "MISSING", "GONE") or "moved" in other.facts
        if not short and not (dead_end and not other.count("read")) and (theirs := _shortfall(other)):
            short = UNFINISHED if theirs[0] == NOT_VISITED else theirs[0], f"{other.site}: {theirs[1] or theirs[0]}"
    if not short and more_subdomains:
        short = CAPPED, "it has more subdomains than are kept"
    unverified = min(((feed.note, feed.url) for feed in feeds if feed.state == "unverified"), default=None)
    if row.listed:
        row.outcome = FOUND
        row.detail = "" if not short or short[0] == NOT_VISITED else f"there may be more ({short[0]}: {short[1]})"
    elif short:
        row.outcome, row.detail = short
        if row.outcome == CAPPED and not unverified:
            row.detail = f"no sign of a working feed so far; {row.detail}"
    elif unverified:
        row.outcome = _BY_FAILURE.get(Failure(unverified[0]), UNREACHABLE)
        row.detail = "it names a feed that could not be verified ({}): {}".format(*unverified)
    elif feeds:
        row.detail = "it names only feeds that are dead, removed or for comments"
    return row
