"""What format 1 stored, and the values of today that it stands for."""

from typing import Any

import lz4.block
import msgspec
from msgspec import Struct

from feedspider.decide.credit import labelled
from feedspider.decide.history import polls_in, with_poll
from feedspider.model.failures import Failure
from feedspider.model.feeds import Feed, Kind, Polling, Reason, Seen, State, Twin
from feedspider.model.finds import Way
from feedspider.model.groups import Groups, Names
from feedspider.model.jobs import Duty, Job, LinkCheck, Poll, Recheck, RobotsHop, Route, Search, Verify
from feedspider.model.seeds import Claim
from feedspider.model.sites import SiteState, Stop
from feedspider.web.places import place_of, url_key
from feedspider.web.tenants import folder_of

MASKS = 1 << 16
# 1024 marked the seeds of "all", and stays unused.
BITS = {
    **{"blogspot": 1, "wordpress": 2, "typepad": 4, "edu": 8, "gov": 16, "mil": 32, "org": 64, "com": 128},
    **{"news": 256, "custom": 512, "other": 2048},
}
DUTIES = {"@head": Duty.LINKS, "@ping": Duty.PING, "@add": Duty.ADD, "@repair": Duty.REPAIR}
_BY_CAUSE = {str(failure): failure for failure in Failure}


class _Polling(Struct, array_like=True):
    due: int
    reason: Reason
    etag: str
    modified: str
    digest: int
    size: int
    fetched: int
    current: bytes
    departed: bytes
    sketch: bytes
    rhythm: bytes
    history: bytes
    ttl: int
    failures: int
    failing_since: int
    not_before: int
    moving_to: str
    moves_seen: int
    ignored_etags: int


class _Feed(Struct, array_like=True):
    id: str
    url: str
    title: str
    site_url: str
    groups: int
    organization: str
    language: str
    format: str
    state: State
    kind: Kind
    chosen_tier: str
    aliases: tuple[str, ...]
    found_on: str
    found_by: str
    first_seen: int
    last_entry: int
    titled: bool
    declared: bool
    by_hand: bool
    sites: tuple[str, ...]
    note: str
    polling: _Polling | None


_decode_feed = msgspec.msgpack.Decoder(_Feed).decode


def names_in(mask: int) -> Names:
    return frozenset(name for name, bit in BITS.items() if mask & bit)


def _unchanged_fields(old: Struct, new_type: type[Struct]) -> dict[str, Any]:
    return {name: getattr(old, name) for name in old.__struct_fields__ if name in new_type.__struct_fields__}


def feed_from(record: bytes, groups: Groups) -> Feed:
    old = _decode_feed(lz4.block.decompress(record))
    changed: dict[str, Any] = {
        "groups": tuple(names_in(old.groups)),
        "found_by": Way(old.found_by) if old.found_by else None,
        "failure": _BY_CAUSE.get(old.note),
        "failures": old.polling.failures if old.polling else 0,
        "last_success": _last_success(old.polling) if old.polling else 0,
        "twins": _twins_of(old),
        "polling": old.polling and _polling_from(old.polling),
    }
    return labelled(Feed(**_unchanged_fields(old, Feed) | changed), {}, groups)


def _last_success(old: _Polling) -> int:
    return next((poll.time for poll in polls_in(old.history) if 200 <= poll.status < 400), old.fetched)


def _twins_of(old: _Feed) -> tuple[Twin, ...]:
    """Format 1 did not say why an address was an alias, so each is read again. One that redirects is then let be."""
    if not old.polling:
        return ()
    own = {place_of(url).domain for url in (old.url, old.site_url) if url}
    others = {url_key(url): url for url in old.aliases if url_key(url) != url_key(old.url)}
    return tuple(
        Twin(url, is_copy=place_of(url).domain not in own, top=old.polling.sketch[:4], asked=old.polling.fetched)
        for url in others.values()
    )


def _polling_from(old: _Polling) -> Polling:
    history = b""
    for poll in reversed(polls_in(old.history)):  # failures were numbered from 0
        history = with_poll(history, poll._replace(status=poll.status + 1) if poll.status < 100 else poll)
    changed: dict[str, Any] = {
        "digest": 0,  # so that the next body is read, for the fields that format 1 lacked
        "seen": Seen(held=len(old.current) // 4, unmarked=old.current + old.departed),
        "history": history,
    }
    return Polling(**_unchanged_fields(old, Polling) | changed)


def state_from(facts: dict[str, str]) -> SiteState:
    def count(name: str) -> int:
        return int(facts.get(name, 0))

    others = facts.get("alternatives", "").split()
    stop = Stop.SITE_CAP if "parked" in facts else Stop.DOMAIN_CAP if "capped" in facts else None
    return SiteState(
        origin=facts.get("origin", ""),
        untried_origins=() if count("read") else tuple(each for each in others if not each.startswith("-")),
        tried_origins=tuple(each[1:] for each in others if each.startswith("-")),
        earlier_origin=others[0] if others and count("read") else "",
        failure=Failure[facts["failure"]] if "failure" in facts else None,
        failures_in_a_row=count("fails"),
        moved_to=facts.get("moved", ""),
        stop=stop,
        dropped="dropped" in facts,
        has_feed="offers" in facts,
        offers_feed="offers" in facts,
        hub_listing=facts.get("hub", "").partition("#")[0],
        hub_due=count("hub_due") // 1000,
        pages=count("pages"),
        pages_read=count("read"),
        redirects=count("redirects"),
        barred=count("barred"),
        withheld=count("withheld"),
        blocked=count("blocked"),
        failed=count("failed"),
        set_aside=count("aside"),
    )


def claims_from(site: str, fields: dict[str, str]) -> dict[str, Claim]:
    """A ">" before a path said that its name was inherited. Where paths stand for one folder, the shortest names it."""
    paths = sorted((name for name in fields if name[0] in ">/"), key=lambda name: (name[0] == "/", -len(name)))
    origin = "https://" + site.partition("/")[0]
    return {folder_of(origin + path.lstrip(">")): Claim(fields[path], inherited=path[0] == ">") for path in paths}


def link_from(member: str) -> str:
    """A hub's listing had its round after a "#"."""
    path, tab, rest = member.partition("\t")
    return path.partition("#")[0] + tab + rest


def job_from(old: dict[str, Any]) -> Job:
    common = {"url": old.get("url", ""), "route": Route(tuple(old.get("via", ())), old.get("address", ""))}
    match old["kind"]:
        case "candidate":
            return _verify_from(old, common)
        case "recheck":
            then = job_from(old["then"])
            assert isinstance(then, Verify)
            return Recheck(**common, feed=old["feed"], then=then)
        case "robots":
            return RobotsHop(**common)
        case "head":
            return LinkCheck(**common, story=old["entry"], method=old.get("method", "GET"))
        case "page":
            return Search(**common, found_on=old.get("found_on", ""))
    return Poll(url="", feed=old["feed"])  # it begins again, at the feed's own address


def _verify_from(old: dict[str, Any], common: dict[str, Any]) -> Verify:
    return Verify(
        **common,
        tries=old.get("tries", 0),
        way=Way(old.get("found_by") or Way.ANCHOR),
        found_on=old.get("found_on", ""),
        fallbacks=(old["fallback"],) if "fallback" in old else (),
        long_shot="family" in old,
        family=old.get("family", "anchors") if "limit" in old else "",
        patience=old.get("limit", 0),
        guess=old.get("guess", False),
        tier=old.get("tier", ""),
    )
