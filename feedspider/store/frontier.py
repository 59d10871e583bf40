"""The queue of work that all groups and workers share, and the gate that keeps each lane polite."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import msgspec

from feedspider.model.feeds import Listing
from feedspider.model.finds import MAX_CANDIDATES
from feedspider.model.jobs import Duty, Job, NewJob, Poll
from feedspider.model.views import View
from feedspider.store.acks import Ack, Limits, ack_entry
from feedspider.store.connection import Store, chunks, pairs
from feedspider.store.leases import AddressLimits, Claim, Lease, lease_from
from feedspider.store.queues import Queue, QueueKind, decode_queued, job_entry, milliseconds, page_of
from feedspider.store.views import IDLE_SECONDS, view_entry
from feedspider.web.places import place_of

LEAST_LINKS_KEPT = 250
_ADDRESS_KNOWN_SECONDS = 3600

_encode = msgspec.json.encode


class Exchanged(NamedTuple):
    leases: list[Lease]
    wait: float | None  # seconds until more may be had, or None if the views hold no work


def limits_of(store: Store, max_pages: int = 0) -> Limits:
    config = store.config
    return Limits(config.max_links, config.max_subdomains, MAX_CANDIDATES, max(LEAST_LINKS_KEPT, 4 * max_pages))


class Frontier:
    def __init__(self, store: Store, max_pages: int = 0) -> None:
        self._store, self._prefix, self._limits = store, store.prefix, limits_of(store, max_pages)
        self._token, self._exchanges = secrets.token_hex(6), 0
        self._address_limits = AddressLimits(store.config.address_concurrency, store.config.address_rate)

    def exchange(
        self,
        acks: Sequence[Ack],
        views: Sequence[View],
        count: int,
        *,
        in_turn: bool = True,
        takes_suspect: bool = True,
        claims: Sequence[Claim] = (),
        answer: Callable[[list[bool]], object] = bool,
    ) -> Exchanged:
        """Store `acks` and take up to `count` leases, in one round trip. Safe to repeat.

        Unless the views are served `in_turn`, each is served only when those before it have nothing.
        If there are `claims`, `answer` is told which of them are granted.
        """
        store, config, groups = self._store, self._store.config, self._store.groups.now
        self._exchanges += 1
        request = {
            "views": [view_entry(view, groups) for view in views],
            "count": count,
            "token": f"{self._token}.{self._exchanges}.",
            "lease_ms": milliseconds(config.lease_seconds),
            "recheck_ms": min(max(milliseconds(config.delay / 2), 25), 500),
            "kept": self._limits.kept - 5,  # a few have been fetched since it was last full
            "in_turn": in_turn,
            "takes_suspect": takes_suspect,
            "limits": self._address_limits,
        }
        entries = (ack_entry(ack, groups, self._limits, self._address_limits) for ack in acks)
        commands = [store.script("ack", _encode(entry)) for entry in entries]
        if claims:
            commands.append(store.script("claim", _encode(self._claim_request(claims))))
        replies = store.batch([*commands, store.script("lease", _encode(request))])
        if claims:
            answer([bool(granted) for granted in replies[-2]])
        wait, *values = replies[-1]
        by_id = {view.id: view for view in views}
        leases = [lease_from(four, by_id, groups) for four in chunks(values, 4)]
        return Exchanged(leases, None if wait < 0 else wait / 1000)

    def _claim_request(self, claims: Sequence[Claim]) -> dict[str, object]:
        return {
            "claims": claims,
            "limits": self._address_limits,
            "lease_ms": milliseconds(self._store.config.lease_seconds),
            "known_ms": milliseconds(_ADDRESS_KNOWN_SECONDS),
        }

    def renew(self, leases: Iterable[tuple[Lease, str]]) -> None:
        """Each comes with the address at which it has a slot, if any."""
        held = [(lease.ticket.lane, lease.ticket.token, address) for lease, address in leases]
        self._store.run("renew", _encode(held), milliseconds(self._store.config.lease_seconds))

    def pass_over(self, lease: Lease, is_allowed: Callable[[Job], bool]) -> None:
        """Hide from the lease's view all jobs of its queue that are not allowed, so that each costs no lease."""
        ticket, groups = lease.ticket, self._store.groups.now
        is_links = Queue.named(ticket.queue).kind == QueueKind.LINKS
        hidden = []
        queued = self._store.call("ZRANGE", f"{self._prefix}queue:{ticket.queue}", 0, -1, "WITHSCORES")
        for member, score in pairs(queued).items():
            origin = lease.context.site.origin
            if not is_allowed(page_of(origin, member, int(score), groups) if is_links else decode_queued(member).job):
                hidden += [member, score]
        if hidden:
            key = f"{self._prefix}passed:{ticket.view}:{ticket.queue}"
            self._store.batch([("HSET", key, *hidden), ("EXPIRE", key, IDLE_SECONDS)])

    def enqueue(self, jobs: Iterable[NewJob]) -> None:
        """Each must name its duty."""
        for chunk in chunks(jobs, 500):
            self._store.run("enqueue", _encode([job_entry(new) for new in chunk]))

    def enqueue_for(self, site: str, jobs: Iterable[NewJob]) -> None:
        if entries := [job_entry(new, Queue(QueueKind.JOBS, site)) for new in jobs]:
            self._store.run("enqueue", _encode(entries))

    def ping(self, feeds: Iterable[Listing]) -> None:
        """Queue a poll of each ahead of all else."""
        jobs = [
            job_entry(NewJob(Poll(url="", feed=feed.id), duty=Duty.PING), place=place_of(feed.url)) for feed in feeds
        ]
        self._store.run("enqueue", _encode(jobs))

    def start_urls(self, key: str) -> list[bytes]:
        """What has been pushed to a list in the way of scrapy-redis. It stays there until `drop_start_urls`."""
        return self._store.call("LRANGE", key, 0, 499)

    def drop_start_urls(self, key: str, taken: list[bytes]) -> None:
        self._store.batch([("LREM", key, 1, each) for each in taken])

    def requeue(self) -> int:
        return self._store.run("requeue")

    def set_aside(self) -> list[str]:
        """The addresses, or for polls the feeds, of the jobs that were given up."""
        fields = self._store.call("HKEYS", self._prefix + "set-aside")
        return sorted(_address_of(*msgspec.json.decode(field)) for field in fields)


def _address_of(queue_name: str, member: str) -> str:
    queue = Queue.named(queue_name)
    if queue.kind == QueueKind.LINKS:
        return queue.owner.partition("/")[0] + member.partition("\t")[0]
    job = decode_queued(member).job
    return job.feed if isinstance(job, Poll) and not job.url else job.url
