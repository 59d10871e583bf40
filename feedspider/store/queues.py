"""How links and jobs stand in their queues."""

import math
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec

from feedspider.model.finds import Link
from feedspider.model.jobs import Job, NewJob, Page, Priority, Scout, Verify
from feedspider.store.groups import StoredGroups
from feedspider.store.index import url_slot
from feedspider.store.scripts import MASKS
from feedspider.store.states import json_text, site_entry
from feedspider.web.places import Place, place_at, place_of
from feedspider.web.urls import split

_MOST_IN_A_CALL = 3000  # Lua cannot unpack many more


class QueueKind(StrEnum):
    LINKS = "links"  # a site's pages
    JOBS = "jobs"  # all else that is done for a site,
    GUESSES = "guesses"  # but for these,
    RETRIES = "retries"  # and these
    DUTY = "duty"


class Queue(NamedTuple):
    kind: str
    owner: str  # a site, or a duty
    lane: str = ""

    @classmethod
    def named(cls, name: str) -> "Queue":
        return cls(*name.split(" "))


class Queued(msgspec.Struct, omit_defaults=True):
    """A job with what the scripts need to know of it."""

    site: str
    job: Job
    slot: str = ""  # a candidate's, in the index of feeds


decode_queued = msgspec.json.Decoder(Queued).decode


def milliseconds(seconds: float) -> int:
    return math.ceil(seconds * 1000)


def _rank(priority: Priority) -> int:
    return (
        priority.way * 10_000 + 9_999 + max(priority.minus_family_size, -9_999)
    ) * 10_000 + priority.position_on_page


def job_entry(new: NewJob, present: Queue | None = None, place: Place | None = None) -> dict[str, Any]:
    """A job as add_job in common.lua takes it. `present` is the queue of the job that has led to it."""
    job, place = new.job, place or place_of(new.job.url)
    queued = Queued(place.site, job, url_slot(job.url) if isinstance(job, Verify) else "")
    entry = {"lane": place.lane, "member": json_text(queued), "rank": _rank(new.priority)}
    if new.duty or not present or present.kind == QueueKind.DUTY:
        entry |= {"kind": QueueKind.DUTY, "owner": new.duty or (present and present.owner)}
    else:
        entry |= {"kind": _kind_of(new), "owner": present.owner}
    if new.wait:
        entry["wait"] = milliseconds(new.wait)
    if new.once:
        entry["once"] = new.once
    return entry


def _kind_of(new: NewJob) -> QueueKind:
    may_prove_needless = isinstance(new.job, Scout) or (isinstance(new.job, Verify) and new.job.guess)
    if may_prove_needless and not new.job.route.via:
        return QueueKind.GUESSES
    return QueueKind.RETRIES if new.wait else QueueKind.JOBS


def link_member(path: str, link: Link) -> str:
    """Its path; then, after tabs, where it was found and how often it has failed."""
    if link.tries:
        return f"{path}\t{link.found_on}\t{link.tries}"
    return f"{path}\t{link.found_on}" if link.found_on else path


def page_of(origin: str, member: str, score: int, groups: StoredGroups) -> Page:
    path, found_on, tries, *_ = *member.split("\t"), "", ""
    worth, mask = divmod(score, MASKS)
    return Page(url=origin + path, worth=worth, groups=groups.names_of(mask), found_on=found_on, tries=int(tries or 0))


def link_entries(links: Iterable[Link], groups: StoredGroups, kept: int) -> list[dict[str, Any]]:
    """By site, as add_links in sites.lua takes them."""
    sites: dict[str, dict[str, Any]] = {}
    scores: dict[str, dict[str, int]] = {}
    for link in links:
        origin, path = split(link.url)
        place = place_at(origin, path)
        if place.site not in sites:
            sites[place.site], scores[place.site] = site_entry(place, origin, link.forced), {}
        mask = groups.mask_of(groups.at(place, path))
        if link.groups or link.found_on:
            mask |= groups.mask_of(link.groups | groups.handed_to_listings(link.found_on or link.url))
        member, own = link_member(path, link), scores[place.site]
        own[member] = max(link.score * MASKS + mask, own.get(member, 0))
    for name, own in scores.items():
        # One more than is kept, so that the script sees that some were dropped.
        best = sorted(own, key=own.__getitem__, reverse=True)[: min(kept + 1, _MOST_IN_A_CALL)]
        sites[name] |= {"members": best, "scores": [own[member] for member in best]}
    return list(sites.values())
