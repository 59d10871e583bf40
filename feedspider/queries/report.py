"""What has been found. It counts the feeds that `export` lists by default."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable

from feedspider.model.feeds import UNLISTED_KINDS, Listing, State
from feedspider.model.finds import Way
from feedspider.model.groups import ALL, CUSTOM, Groups
from feedspider.model.rows import Row, SiteSummary, Verdict, iso
from feedspider.queries.selection import FeedFilter
from feedspider.queries.sites import Summaries
from feedspider.queries.status import POLL_RESULTS
from feedspider.store.activity import Activity, Tallies, of_group
from feedspider.store.connection import Store
from feedspider.store.records import Records
from feedspider.web.urls import host_of

HOSTS = ("WordPress", "FeedBurner", "Blogspot", "Typepad", ".edu", ".gov", ".org", ".com", ".mil", "other")
AGES = {"past day": 1, "past week": 7, "past month": 30, "past year": 365, "older": 10**6}
_PLATFORMS = ("WordPress", "Blogspot", "Typepad")
_SUFFIXES = ("mil", "edu", "gov", "org", "com")

# By a set of groups, how many there are of each value of each label.
Labels = dict[tuple[str, ...], Counter[tuple[str, str]]]


def report_of(
    store: Store,
    on_feed: Callable[[Listing, str], None] | None = None,
    on_site: Callable[[SiteSummary], None] | None = None,
) -> Row:
    """`on_feed` gets each feed that is counted, with its status, and `on_site` each that `export --sites` lists."""
    now, counts, groups = time.time(), Activity(store).counts(), store.groups.now
    hosts, ways, ages, left_out = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    failing, by_default = Counter[str](), FeedFilter()
    labels: Labels = defaultdict(Counter)
    for feed, _ in Records(store).all():
        status = feed.status(now)
        if feed.failures and feed.state is not State.REMOVED:
            failing[str(feed.failure)] += 1
        if not feed.is_listed:
            left_out[str(feed.kind) if feed.works and feed.kind in UNLISTED_KINDS else by_default.left_out(feed)] += 1
            continue
        hosts[_host_of(feed, groups)] += 1
        ways[str(feed.found_by)] += 1
        ages[_age_of(feed, now)] += 1
        labels[feed.groups].update(
            (("status", status), ("language", feed.language or "unknown"), ("origin", _origin(feed)))
        )
        if on_feed:
            on_feed(feed, status)
    _count_sites(store, labels, on_site)
    rows = {name: _group_row(name, labels, counts) for name in groups.by_name}
    if not (rows[CUSTOM.name]["feeds"] or rows[CUSTOM.name]["sites_visited"]):
        del rows[CUSTOM.name]
    return {
        "made": iso(now),
        "total": hosts.total(),
        "hosts": {name: hosts[name] for name in HOSTS},
        "groups": rows | {ALL.name: _group_row(None, labels, counts)},
        "found_by": dict(ways.most_common()),
        "last_entry": {name: ages[name] for name in (*AGES, "no dates")},
        "polls": {name: of_group(counts)[f"poll {name}"] for name in POLL_RESULTS},
        "failing": dict(failing.most_common()),
        "left_out": dict(left_out.most_common()),
    }


def _count_sites(store: Store, labels: Labels, on_site: Callable[[SiteSummary], None] | None) -> None:
    for site in Summaries(store).all():
        if on_site and (site.is_seed or site.outcome is not Verdict.NOT_VISITED):
            on_site(site)
        if site.outcome not in (Verdict.NOT_VISITED, Verdict.HUB) and (site.pages or not site.feeds):
            labels[site.groups]["outcome", site.outcome] += 1


def _host_of(feed: Listing, groups: Groups) -> str:
    """Each feed is in one row: its platform's if it has one, else its address's suffix."""
    host = host_of(feed.url)
    if host.endswith(".feedburner.com"):
        return "FeedBurner"
    for name in _PLATFORMS:
        if name.lower() in feed.groups and name.lower() in feed.url.lower():
            return name
    of_host = groups.of_host(host, "")
    return next((f".{suffix}" for suffix in _SUFFIXES if suffix in of_host), "other")


def _age_of(feed: Listing, now: float) -> str:
    days = (now - feed.last_entry) / 86400
    return next(name for name, limit in AGES.items() if days <= limit) if feed.last_entry else "no dates"


def _origin(feed: Listing) -> str:
    if feed.declared:
        return "declared"
    return "hand" if feed.found_by is Way.HAND else "undeclared"


def _ratio(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None


def _group_row(group: str | None, labels: Labels, counts: Tallies) -> Row:
    facts: dict[str, Counter[str]] = defaultdict(Counter)
    for names, tally in labels.items():
        if not group or group in names:
            for (label, value), number in tally.items():
                facts[label][value] += number
    own, feeds = of_group(counts, group), facts["status"].total()
    crawled = facts["origin"]["declared"] + facts["origin"]["undeclared"]
    return {
        "feeds": feeds,
        "sites_visited": facts["outcome"].total(),
        "outcomes": {str(name): facts["outcome"][name] for name in Verdict if facts["outcome"][name]},
        "requests": own["requests"],
        "requests_per_feed": _ratio(own["requests"], crawled),
        "duplicates_merged": own["merged"],
        "candidates_refused": own["refused"],
        "active": facts["status"]["active"],
        "stale": facts["status"]["stale"],
        "found_by_crawling": crawled,
        "missed_by_link_tags": facts["origin"]["undeclared"],
        "active_share": _ratio(facts["status"]["active"], feeds),
        "stale_share": _ratio(facts["status"]["stale"], feeds),
        "missed_by_link_tags_share": _ratio(facts["origin"]["undeclared"], crawled),
        "languages": dict(facts["language"].most_common()),
    }
