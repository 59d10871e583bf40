"""The queue of work that all groups and workers share, and the gate that keeps each lane polite."""

import math
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from feedspider.model.feeds import Listing
from feedspider.model.finds import Link
from feedspider.read.lists.seeds import Seed
from feedspider.read.pages.scoring import START
from feedspider.store.connection import Command, Store, chunks, pairs
from feedspider.store.index import url_slot
from feedspider.store.packing import unpack
from feedspider.web import groups
from feedspider.web.places import Place, place_at, place_of
from feedspider.web.urls import split
from feedspider.work import PING, Ack, Job, Kind, Lease, NewJob, View

MAX_CANDIDATES = 2000
_IDLE_VIEW_SECONDS = 86400

_encode = msgspec.json.encode
_decode_lease = msgspec.json.Decoder(Lease).decode


def _ms(seconds: float) -> int:
    return math.ceil(seconds * 1000)


def job_entry(new: NewJob) -> dict[str, Any]:
    """A job as the scripts take it."""
    place = place_of(new.job.url)
    fields = msgspec.to_builtins(new.job) | {"site": place.site}
    if new.job.kind is Kind.CANDIDATE:
        fields["index"] = url_slot(new.job.url)
    entry = {"owner": new.owner, "lane": place.lane, "member": _encode(fields).decode(), "rank": new.rank}
    shelf = " ?" if new.job.guess and not new.job.via else " !" if new.wait else ""
    optional = {"wait": _ms(new.wait), "once": new.once, "shelf": shelf}
    return entry | {name: value for name, value in optional.items() if value}


def _site(place: Place, origin: str) -> dict[str, Any]:
    return {"name": place.site, "domain": place.domain, "lane": place.lane, "origin": origin}


def _seed_entry(seed: Seed, covers: bool = True) -> dict[str, Any]:
    place, (origin, path) = place_of(seed.url), split(seed.url)
    mask = 0 if seed.hub else groups.url_mask(place.mask, path) | seed.groups
    return {
        "site": _site(place, origin) | {"members": [path], "scores": [START * groups.MASKS + mask], "forced": True},
        "alternatives": " ".join(seed.other_origins()),
        "folder": seed.folder,
        "covers": covers,
        **{name: getattr(seed, name) for name in ("groups", "organization", "hub", "inherited")},
    }


class Frontier:
    def __init__(self, store: Store, max_pages: int = 50) -> None:
        self._store, self._prefix, config = store, store.prefix, store.config
        self._token, self._leases = secrets.token_hex(6), 0
        self._limits = {
            "links": config.max_links,
            "subdomains": config.max_subdomains,
            "candidates": MAX_CANDIDATES,
            "kept": max(250, 4 * max_pages),  # links of one site; the worst are dropped
        }

    def open_view(self, view: View, seeds: Sequence[Seed] = ()) -> None:
        """Give a crawl's view its id. Call this before its seeds are added."""
        scope = sorted({seed.url for seed in seeds}) if view.scoped else []
        view.id = xxh3_64_hexdigest(_encode([view, scope, self._store.config.platform_lanes]))
        now = self._store.now()
        for idle in self._store.call("ZRANGEBYSCORE", self._prefix + "views", 0, now - _IDLE_VIEW_SECONDS):
            self.drop_view(idle.decode())
        self.keep_view(view)
        self._store.call("HDEL", self._prefix + "meta", "link_limit")
        if view.scoped and not view.hubs:  # adding its seeds touches all that it covers, so older changes do not matter
            sequence = self._store.call("HGET", self._prefix + "meta", "sequence")
            self._store.call("HSETNX", self._prefix + "cursors", view.id, sequence or 0)

    def keep_view(self, view: View) -> None:
        self._store.call("ZADD", self._prefix + "views", self._store.now(), view.id)

    def drop_view(self, view: str) -> None:
        prefix, lanes = self._prefix, f"{self._prefix}lanes:{view}"
        self._store.call("HDEL", prefix + "cursors", view)
        for page in self._store.scan("ZSCAN", lanes):
            self._store.call("UNLINK", *(f"{prefix}view:{view}:{lane}" for lane in pairs(page)))
        self._store.batch(
            [("UNLINK", lanes, f"{prefix}scope:{view}", f"{prefix}warm:{view}"), ("ZREM", prefix + "views", view)]
        )

    def seed(self, seeds: Iterable[Seed], view: View | None = None) -> None:
        scope = view.id if view and view.scoped else ""
        seeds = list(seeds)
        # Looking through a domain's sites once for each of its seeds would take too long where there are thousands.
        per_domain: dict[str, int] = defaultdict(int)
        for seed in seeds:
            per_domain[place_of(seed.url).domain] += 1
        for chunk in chunks(seeds, 200):
            entries = []
            for seed in chunk:
                place = place_of(seed.url)
                many = per_domain[place.domain] > self._limits["subdomains"]
                entries.append(_seed_entry(seed, covers=not many or place.site == place.domain))
            self._store.run("seed", _encode({"seeds": entries, "limits": self._limits, "scope": scope}))

    def enqueue(self, jobs: Iterable[NewJob]) -> None:
        for chunk in chunks(jobs, 500):
            self._store.run("enqueue", _encode([job_entry(new) for new in chunk]))

    def ping(self, feeds: Iterable[Listing]) -> None:
        """Queue a poll of each ahead of all else. It has no address: the record's is read when its turn comes."""
        entries = [
            {
                "owner": PING,
                "lane": place.lane,
                "member": _encode(Job(Kind.POLL, site=place.site, feed=feed.id)).decode(),
                "rank": 0,
            }
            for feed in feeds
            for place in [place_of(feed.url)]
        ]
        self._store.run("enqueue", _encode(entries))

    def exchange(
        self, acks: Sequence[Ack], views: Sequence[View], count: int, *, fair: bool = True, suspect: bool = True
    ) -> tuple[list[Lease], float | None]:
        """Store `acks` and take up to `count` leases, in one round trip. Safe to repeat.

        Also returns the seconds until more may be had, or None if the views hold no work.
        """
        commands = [self._ack(ack) for ack in acks]
        config = self._store.config
        self._leases += 1
        request = {
            "views": views,
            "count": count,
            "token": f"{self._token}.{self._leases}.",
            "lease_ms": _ms(config.lease_seconds),
            "recheck_ms": min(max(_ms(config.delay / 2), 25), 500),
            "kept": self._limits["kept"] - 5,  # a few have been fetched since it was last full
            "fair": fair,
            "suspect": suspect,
        }
        wait, *flat = self._store.batch([*commands, self._store.script("lease", _encode(request))])[-1]
        leases = []
        for at in range(0, len(flat), 2):
            leases.append(lease := _decode_lease(flat[at]))
            if stored := flat[at + 1]:
                lease.feed, lease.stored = unpack(stored), stored
        return leases, None if wait < 0 else wait / 1000

    def renew(self, leases: Iterable[Lease]) -> None:
        held = [(lease.lane, lease.token) for lease in leases]
        self._store.run("renew", _encode(held), _ms(self._store.config.lease_seconds))

    def _ack(self, ack: Ack) -> Command:
        lease, job = ack.lease, ack.lease.job
        url = job.url or f"https://{job.site}/"  # a poll of a feed that is no longer there has none
        place, origin = place_of(url), split(url)[0]
        optional = {
            "rest": _ms(ack.rest),
            "hold": _ms(ack.hold),
            "slow": _ms(ack.slow),
            "wait": _ms(ack.wait),
            "keep": ack.keep,
            "set_aside": ack.set_aside,
            "charge": ack.charge,
            "park": ack.park,
            "cap": ack.cap,
            "done": ack.done,
            "facts": ack.facts,
            "owner_facts": ack.owner_facts,
            "tally": ack.tally,
            "owner_tally": ack.owner_tally,
            "jobs": [job_entry(new) for new in ack.jobs],
            "links": self._links(ack.links) + (self._retry(ack, place, origin) if ack.retry else []),
            "heir": ack.heir and _seed_entry(ack.heir),
        }
        fields = {name: getattr(lease, name) for name in ("view", "queue", "member", "lane", "token")}
        fields |= {"site": _site(place, origin), "limits": self._limits}
        return self._store.script("ack", _encode(fields | {name: value for name, value in optional.items() if value}))

    def _retry(self, ack: Ack, place: Place, origin: str) -> list[dict[str, Any]]:
        assert ack.retry
        worth, tries = ack.retry
        member = f"{ack.lease.path}\t{ack.lease.job.found_on}\t{tries}"
        score = worth * groups.MASKS + ack.lease.score % groups.MASKS
        return [_site(place, origin) | {"members": [member], "scores": [score], "forced": True}]

    def _links(self, links: list[Link]) -> list[dict[str, Any]]:
        sites: dict[str, tuple[dict[str, Any], dict[str, int]]] = {}
        for link in links:
            origin, path = split(link.url)
            place = place_at(origin, path)
            score = link.score * groups.MASKS + (groups.url_mask(place.mask, path) | link.groups)
            if place.site not in sites:
                sites[place.site] = _site(place, origin) | {"forced": link.forced}, {}
            scores = sites[place.site][1]
            member = f"{path}\t{link.found_on}" if link.found_on else path
            scores[member] = max(score, scores.get(member, 0))
        for site, scores in sites.values():
            # One more than is kept, so that the script sees that some were dropped.
            best = sorted(scores, key=scores.__getitem__, reverse=True)[: min(self._limits["kept"] + 1, 3000)]
            site.update(members=best, scores=[scores[member] for member in best])
        return [site for site, _ in sites.values()]

    def start_urls(self, key: str) -> list[bytes]:
        """What has been pushed to a list in the way of scrapy-redis. It stays there until `drop_start_urls`."""
        return self._store.call("LRANGE", key, 0, 499)

    def drop_start_urls(self, key: str, taken: list[bytes]) -> None:
        self._store.batch([("LREM", key, 1, each) for each in taken])

    def requeue(self) -> int:
        return self._store.run("requeue")

    def set_aside(self) -> list[str]:
        """The addresses, or for polls the feeds, of the jobs that were given up."""
        found = []
        for text in self._store.call("HKEYS", self._prefix + "aside"):
            queue, member, _ = msgspec.json.decode(text)
            job = msgspec.json.decode(member, type=Job) if " " in queue else None
            found.append(job.url or job.feed if job else queue.partition("/")[0] + member.partition("\t")[0])
        return sorted(found)

    def reset(self) -> None:
        """Forget the crawl. The catalogue, the seeds' names and groups, and the poller's work stay."""
        self.requeue()
        for pattern in (
            "q:[^@]*",
            "view:[^@]*",
            "lanes:[^@]*",
            "warm:*",
            "scope:*",
            "site:*",
            "domain:*",
            "done:*",
            "robots:*",
        ):
            self._store.delete_matching(pattern)
        keys = (self._prefix + name for name in ("changed", "cursors", "views", "queued", "strikes"))
        self._store.batch([("UNLINK", *keys), ("HDEL", self._prefix + "meta", "links")])
