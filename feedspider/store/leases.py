"""A job that a worker has taken, and how lease.lua hands it over."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Struct

from feedspider.model.jobs import Job
from feedspider.model.outcomes import Context
from feedspider.model.views import CrawlView, View
from feedspider.store.groups import StoredGroups
from feedspider.store.packing import unpack
from feedspider.store.queues import Queue, QueueKind, decode_queued, page_of
from feedspider.store.scripts import MASKS, SUSPECT_AT
from feedspider.store.states import decode_state


class Ticket(Struct, frozen=True):
    """What the script says of a lease. The first six fields go back to it with the acknowledgement."""

    view: str
    queue: str
    member: str
    lane: str
    token: str
    version: int = 0  # of its owner, in the log of changed sites
    unanswered: int = 0  # earlier leases of this job that were never acknowledged
    score: int = 0
    least_score: int = 0
    seed_mask: int | None = None
    domain_pages: int = 0
    owner_is_busy: bool = False
    refusals: int = 0
    is_settled: bool = False
    address: str = ""  # where its lane's last request went; the lease has a slot there


class Claim(Struct, frozen=True):
    """A lease's wish to change its slot at one address for one at another. Either may be empty."""

    lane: str
    token: str
    held: str
    wanted: str


class AddressLimits(Struct, frozen=True):
    at_once: int
    per_delay: int


class Lease(Struct, frozen=True):
    """A job, and the right to its lane until the acknowledgement."""

    job: Job
    context: Context
    site: str
    ticket: Ticket
    record: bytes  # that of the context's feed, as stored

    @property
    def is_suspect(self) -> bool:
        return self.ticket.unanswered >= SUSPECT_AT


_decode_ticket = msgspec.json.Decoder(Ticket).decode


def lease_from(values: Sequence[bytes], views: Mapping[str, View], groups: StoredGroups) -> Lease:
    ticket_text, site_text, owner_text, record = values
    ticket, state = _decode_ticket(ticket_text), decode_state(site_text)
    queue, view = Queue.named(ticket.queue), views[ticket.view]
    if queue.kind == QueueKind.LINKS:
        site, job = queue.owner, page_of(state.origin, ticket.member, ticket.score, groups)
    else:
        queued = decode_queued(ticket.member)
        site, job = queued.site, queued.job  # type: ignore[assignment]
    context = Context(
        view=view if isinstance(view, CrawlView) else None,
        site=state,
        seed_groups=None if ticket.seed_mask is None else groups.names_of(ticket.seed_mask),
        domain_pages=ticket.domain_pages,
        least_worth=ticket.least_score // MASKS,
        owner_name=queue.owner,
        owner=decode_state(owner_text) if owner_text else state,
        owner_is_busy=ticket.owner_is_busy,
        refusals=ticket.refusals,
        is_settled=ticket.is_settled,
        feed=unpack(record) if record else None,
    )
    return Lease(job, context, site, ticket, record)
