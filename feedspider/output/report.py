"""What `report` prints."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from feedspider.decide.verdicts import HUB, NOT_VISITED, OUTCOMES
from feedspider.model.feeds import Listing, iso
from feedspider.output.status import POLL_RESULTS, counts_of
from feedspider.output.terminal import result, share, table
from feedspider.store.activity import Activity
from feedspider.store.catalogue import Catalogue
from feedspider.store.connection import Store
from feedspider.store.sites import Sites
from feedspider.web import groups
from feedspider.web.urls import host_of

HOSTS = ("WordPress", "FeedBurner", "Blogspot", "Typepad", ".edu", ".gov", ".org", ".com", ".mil", "other")
AGES = (("past day", 1), ("past week", 7), ("past month", 30), ("past year", 365), ("older", 10**6))
_PLATFORMS = (("WordPress", groups.WORDPRESS), ("Blogspot", groups.BLOGSPOT), ("Typepad", groups.TYPEPAD))
_SUFFIXES = (groups.MIL, groups.EDU, groups.GOV, groups.ORG, groups.COM)


def host_row(feed: Listing) -> str:
    """Each feed is in one row: its platform's if it has one, else its address's suffix."""
    host = host_of(feed.url)
    if host.endswith(".feedburner.com"):
        return "FeedBurner"
    for name, group in _PLATFORMS:
        if feed.groups & group.bit and group.name in feed.url.lower():
            return name
    mask = groups.host_mask(host, "")
    return next((f".{group.name}" for group in _SUFFIXES if mask & group.bit), "other")


def gather(store: Store, on_feed: Callable[[Listing, str], None] | None = None) -> dict[str, Any]:
    """Counts the feeds that `export` lists by default. `on_feed` gets each of them, with its status."""
    now, counts = time.time(), Activity(store).counts()
    hosts, ways, ages, left_out = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    by_mask: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
    for feed, _ in Catalogue(store).all():
        status = feed.status(now)
        if not feed.works or feed.kind == "comments":
            left_out[status if not feed.works else "comments"] += 1
            continue
        hosts[host_row(feed)] += 1
        ways[feed.found_by] += 1
        days = (now - feed.last_entry) / 86400
        ages[next(name for name, limit in AGES if days <= limit) if feed.last_entry else "no dates"] += 1
        origin = "declared" if feed.declared else "hand" if feed.found_by == "hand" else "undeclared"
        tally = by_mask[feed.groups]
        for fact in (("status", status), ("language", feed.language or "unknown"), ("origin", origin)):
            tally[fact] += 1
        if on_feed:
            on_feed(feed, status)
    for site in Sites(store).all():
        if site.outcome not in (NOT_VISITED, HUB) and (site.pages or not site.feeds):
            by_mask[site.groups]["outcome", site.outcome] += 1
    rows = {group.name: _group_row(group, by_mask, counts) for group in (*groups.RULED, groups.CUSTOM, groups.ALL)}
    totals = counts_of(counts)
    return {
        "made": iso(now),
        "total": sum(hosts.values()),
        "hosts": {name: hosts[name] for name in HOSTS},
        "groups": {name: row for name, row in rows.items() if name != "custom" or row["feeds"] or row["sites_visited"]},
        "found_by": dict(ways.most_common()),
        "last_entry": {name: ages[name] for name in (*(name for name, _ in AGES), "no dates")},
        "polls": {name: totals[f"poll {name}"] for name in POLL_RESULTS},
        "left_out": dict(left_out.most_common()),
    }


def _group_row(
    group: groups.Group, by_mask: dict[int, Counter[tuple[str, str]]], counts: dict[str, int]
) -> dict[str, Any]:
    bit = 0 if group is groups.ALL else group.bit
    facts: dict[str, Counter[str]] = defaultdict(Counter)
    for mask, tally in by_mask.items():
        for (kind, name), number in tally.items() if not bit or mask & bit else ():
            facts[kind][name] += number
    own, feeds = counts_of(counts, bit), facts["status"].total()
    crawled = facts["origin"]["declared"] + facts["origin"]["undeclared"]

    def ratio(part: int, whole: int) -> float | None:
        return round(part / whole, 3) if whole else None

    return {
        "feeds": feeds,
        "sites_visited": facts["outcome"].total(),
        "outcomes": {name: facts["outcome"][name] for name in OUTCOMES if facts["outcome"][name]},
        "requests": own["requests"],
        "requests_per_feed": ratio(own["requests"], crawled),
        "duplicates_merged": own["merged"],
        "candidates_refused": own["refused"],
        "active_share": ratio(facts["status"]["active"], feeds),
        "stale_share": ratio(facts["status"]["stale"], feeds),
        "missed_by_link_tags_share": ratio(facts["origin"]["undeclared"], crawled),
        "languages": dict(facts["language"].most_common()),
    }


GROUP_HEADINGS = (
    "group",
    "feeds",
    "sites",
    "requests/feed",
    "merged",
    "refused",
    "active",
    "stale",
    "no link tag",
    "languages",
)


LEGEND = (
    "A feed can be in several groups, and each subdomain is a site. Requests include robots.txt.",
    "merged: duplicates folded into a feed. refused: candidates that were no working feed.",
    "active: posted within a year. no link tag: a crawl that read only <link> tags would have missed it.",
)


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.0%}"


def group_rows(report: dict[str, Any]) -> list[tuple[object, ...]]:
    return [
        (
            *(name, row["feeds"], row["sites_visited"]),
            "-" if row["requests_per_feed"] is None else f"{row['requests_per_feed']:.1f}",
            *(row["duplicates_merged"], row["candidates_refused"]),
            *map(percent, (row["active_share"], row["stale_share"], row["missed_by_link_tags_share"])),
            " ".join(f"{code} {share(number, row['feeds'])}" for code, number in list(row["languages"].items())[:2])
            or "-",
        )
        for name, row in report["groups"].items()
    ]


def host_rows(report: dict[str, Any]) -> list[tuple[object, ...]]:
    rows = [*report["hosts"].items(), ("total", report["total"])]
    return [(name, number, share(number, report["total"])) for name, number in rows]


def outcome_rows(report: dict[str, Any]) -> tuple[list[str], list[tuple[object, ...]]]:
    names = list(report["groups"]["all"]["outcomes"])
    rows = [
        (group, *(row["outcomes"].get(name, 0) for name in names))
        for group, row in report["groups"].items()
        if row["outcomes"]
    ]
    return ["sites of", *names], rows


def print_report(report: dict[str, Any]) -> None:
    table(("host", "feeds", "share"), host_rows(report))
    result()
    table(GROUP_HEADINGS, group_rows(report))
    for line in LEGEND:
        result(line)
    headings, rows = outcome_rows(report)
    if rows:
        result()
        table(headings, rows)
    if report["left_out"]:
        result()
        result("Not counted: " + ", ".join(f"{name} {number:,}" for name, number in report["left_out"].items()) + ".")
