"""A finished job, and how ack.lua takes it."""

from typing import Any

from msgspec import Struct

from feedspider.model.jobs import Verify
from feedspider.model.outcomes import Outcome, Pace, RateLimitRule
from feedspider.store.groups import StoredGroups
from feedspider.store.leases import AddressLimits, Lease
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
    address: str = ""  # where the lease has a slot by now


def _rule_entry(rule: RateLimitRule) -> dict[str, Any]:
    return {
        "steps": [milliseconds(step) for step in rule.steps],
        "memory": milliseconds(rule.memory),
        "domains": rule.domains,
        "window": milliseconds(rule.window),
    }


def ack_entry(ack: Ack, groups: StoredGroups, limits: Limits, address_limits: AddressLimits) -> dict[str, Any]:
    lease, outcome, ticket = ack.lease, ack.outcome, ack.lease.ticket
    url = lease.job.url or f"https://{lease.site}/"  # a queued poll has none
    queue = Queue.named(ticket.queue)
    optional = {
        "rest": milliseconds(ack.pace.rest),
        "hold": milliseconds(ack.pace.hold),
        "slow": milliseconds(ack.pace.slow),
        "rate_limit": ack.pace.rate_limit and _rule_entry(ack.pace.rate_limit),
        "is_served": ack.pace.is_served,
        "address": ack.address,
        "address_limits": ack.address and address_limits,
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
