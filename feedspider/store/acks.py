"""A finished job, and how ack.lua takes it."""

from typing import Any

from msgspec import Struct

from feedspider.model.jobs import Verify
from feedspider.model.outcomes import Outcome, Pace
from feedspider.store.groups import StoredGroups
from feedspider.store.leases import Lease
from feedspider.store.queues import Queue, job_entry, link_entries, milliseconds
from feedspider.store.states import change_between, json_text, site_entry
from feedspider.web.places import place_of
from feedspider.web.urls import split


class Limits(Struct, frozen=True):
    links: int  # in the store
    subdomains: int  # of a domain
    candidates: int  # of a site
    kept: int  # links of a site; the worst are dropped


class Ack(Struct, frozen=True):
    lease: Lease
    outcome: Outcome
    pace: Pace = Pace()


def ack_entry(ack: Ack, groups: StoredGroups, limits: Limits) -> dict[str, Any]:
    lease, outcome, ticket = ack.lease, ack.outcome, ack.lease.ticket
    url = lease.job.url or f"https://{lease.site}/"  # a queued poll has none
    queue = Queue.named(ticket.queue)
    optional = {
        "rest": milliseconds(ack.pace.rest),
        "hold": milliseconds(ack.pace.hold),
        "slow": milliseconds(ack.pace.slow),
        "wait": milliseconds(outcome.wait),
        "fetched": outcome.fetched,
        "for_this_round": outcome.for_this_round,
        "site_change": outcome.site and change_between(lease.context.site, outcome.site),
        "owner_change": outcome.owner and change_between(lease.context.owner, outcome.owner),
        "tenant": outcome.tenant and (outcome.tenant[0], json_text(outcome.tenant[1])),
        "streak": outcome.streak,
        "family": isinstance(lease.job, Verify) and lease.job.family,
        "jobs": [job_entry(new, queue) for new in outcome.jobs],
        "links": link_entries(outcome.links, groups, limits.kept),
    }
    return {
        "view": ticket.view,
        "queue": ticket.queue,
        "member": ticket.member,
        "lane": ticket.lane,
        "token": ticket.token,
        "version": ticket.version,
        "fate": outcome.fate,
        "site": site_entry(place_of(url), split(url)[0]),
        "limits": limits,
        **{name: value for name, value in optional.items() if value},
    }
