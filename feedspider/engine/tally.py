"""What a run has done, by the groups that it was done for."""

from collections import Counter

from feedspider.model.failures import OUR_NETWORK, POSTPONED, Failure
from feedspider.model.finds import Way
from feedspider.model.groups import Groups, Names
from feedspider.model.jobs import Job, Page, Scout, Verify
from feedspider.model.replies import Reply
from feedspider.store.leases import Lease
from feedspider.web.places import place_of_site

MAX_SITES_SUMMED_UP = 50_000


class Tally:
    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.unsaved: Counter[tuple[Names, str]] = Counter()  # not yet added to the store's counters
        self.sites: set[str] = set()
        self.latest_find = ""

    def count(self, groups: Names, name: str, amount: int = 1) -> None:
        self.totals[name] += amount
        self.unsaved[groups, name] += amount

    def count_request(self, lease: Lease, groups: Names, reply: Reply) -> None:
        if reply.failure in POSTPONED and reply.failure not in OUR_NETWORK:
            return
        self.count(groups, "requests" if lease.context.view else "other requests")
        if reply.failure and not _was_only_tried(lease.job, reply):
            self.count(groups, f"error {reply.failure}")

    def note_site(self, lease: Lease) -> None:
        if lease.context.view and len(self.sites) <= MAX_SITES_SUMMED_UP:
            self.sites.add(lease.context.owner_name)


def _was_only_tried(job: Job, reply: Reply) -> bool:
    """It is no error that a site has no robots.txt, or nothing at a guessed address."""
    is_a_guess = isinstance(job, Scout) or (isinstance(job, Verify) and job.way is Way.GUESS)
    return reply.failure is Failure.MISSING and (is_a_guess or reply.url.endswith("/robots.txt"))


def groups_served(lease: Lease, groups: Groups) -> Names:
    context = lease.context
    if not context.view or context.site.hub_listing:
        return frozenset()
    own = lease.job.groups if isinstance(lease.job, Page) else groups.at(place_of_site(context.owner_name), "/")
    return own | context.seed_groups if context.seed_groups else own
