"""What `status` prints."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from feedspider.output.terminal import plural, result, span, table
from feedspider.store.activity import Activity
from feedspider.store.catalogue import Catalogue
from feedspider.store.connection import Store
from feedspider.web import groups
from feedspider.web.platforms import HOSTED

POLL_RESULTS = ("304", "unchanged", "changed", "failed")
_TOLERABLE_LAG = 300
_HOLDS_SHOWN = 10


def counts_of(counts: Mapping[str, int], bit: int = 0) -> Counter[str]:
    """The counters of one group, or with no bit of all."""
    chosen: Counter[str] = Counter()
    for key, number in counts.items():
        mask, _, name = key.partition(" ")
        if not bit or int(mask) & bit:
            chosen[name] += number
    return chosen


def _lane_groups(lane: str) -> int:
    return groups.host_mask(lane, HOSTED[lane].name if lane in HOSTED else "")


def gather(store: Store) -> dict[str, Any]:
    activity, catalogue, config, info = Activity(store), Catalogue(store), store.config, store.info()
    counts, queued, listed = activity.counts(), activity.queued(), catalogue.listed_by_groups()
    workers, holds = activity.workers(), activity.holds()
    rates = Counter[str]()
    for worker in workers:
        rates.update(worker.pop("rates"))
    by_group = {}
    for group in (*groups.RULED, groups.CUSTOM, groups.ALL):
        bit = 0 if group is groups.ALL else group.bit
        own = counts_of(counts, bit)
        by_group[group.name] = {
            "queue": sum(number for mask, number in queued.items() if not bit or mask & bit),
            "rate": round(counts_of(rates, bit)["requests"], 1),
            "requests": own["requests"],
            "pages": own["pages"],
            "feeds": sum(number for mask, number in listed.items() if not bit or mask & bit),
            "feeds_per_100_requests": round(100 * own["feeds"] / own["requests"], 1) if own["requests"] else None,
            "errors": {name[6:]: number for name, number in own.most_common() if name.startswith("error ")},
            "lanes_held": sum(1 for lane in holds if not bit or _lane_groups(lane) & bit),
        }
    totals, stored = counts_of(counts), sum(queued.values())
    polls = {name: totals[f"poll {name}"] for name in POLL_RESULTS}
    backlogs = {name: waiting * max(config.delay, 0.05) for name, waiting in activity.platform_backlogs().items()}
    return {
        "workers": workers,
        "groups": by_group,
        "lanes_held": holds,
        "records": catalogue.size(),
        "links": {
            "stored": stored,
            "limit": config.max_links,
            "at_limit": stored >= activity.link_limit(config.max_links),
        },
        "set_aside": activity.set_aside(),
        "polling": {
            "polls": polls,
            "share_304": round(polls["304"] / sum(polls.values()), 3) if any(polls.values()) else None,
            "bytes_saved": totals["bytes saved"],
            "entries": totals["entries"],
            "gaps": totals["gaps"],
            "tiers": activity.tiers(),
            "platforms_behind": {
                name: round(seconds) for name, seconds in backlogs.items() if seconds > _TOLERABLE_LAG
            },
        },
        "redis": {
            "where": store.where,
            "memory_bytes": int(info["used_memory"]),
            "memory_limit_bytes": int(info.get("maxmemory", 0)),
            "durable": info.get("aof_enabled") == "1",
        },
    }


def print_status(status: dict[str, Any]) -> None:
    result(f"Workers: {len(status['workers']) or 'none running'}")
    for worker in status["workers"]:
        job = " ".join([worker["job"], *(name for name in worker["groups"] if name != worker["job"])])
        result(f"  {worker['name']}  {job}  {worker['rate']} requests/s")
    result()
    active = {
        name: row
        for name, row in status["groups"].items()
        if name == "all" or row["queue"] or row["requests"] or row["feeds"]
    }
    table(
        ("group", "queue", "requests/s", "requests", "feeds", "feeds/100 req", "errors", "held back"),
        (
            (
                name,
                r["queue"],
                r["rate"],
                r["requests"],
                r["feeds"],
                r["feeds_per_100_requests"] or "-",
                sum(r["errors"].values()),
                r["lanes_held"],
            )
            for name, r in active.items()
        ),
    )
    if errors := {name: row["errors"] for name, row in active.items() if row["errors"]}:
        result()
        result("Errors:")
        for name, causes in errors.items():
            result(f"  {name}: " + ", ".join(f"{cause} {number:,}" for cause, number in causes.items()))
    for lane, seconds in list(status["lanes_held"].items())[:_HOLDS_SHOWN]:
        result(f"Held back at the server's request: {lane}, for {span(seconds)}")
    if status["links"]["at_limit"]:
        result("The limit on stored links (FEEDSPIDER_MAX_LINKS) is reached: only feed candidates are taken.")
    if status["set_aside"]:
        result(f"{plural(status['set_aside'], 'job')} set aside after crashing workers; see `requeue --list`.")
    _print_polling(status["polling"])
    redis = status["redis"]
    limit = f" of {redis['memory_limit_bytes'] / 1e6:,.0f} MB" if redis["memory_limit_bytes"] else ""
    result()
    result(f"Store: {redis['where']}, {redis['memory_bytes'] / 1e6:,.1f} MB{limit}")
    if not redis["durable"]:
        result("It has no append-only file, so a crash loses all since its last snapshot.")


def _print_polling(polling: dict[str, Any]) -> None:
    polls = sum(polling["polls"].values())
    result()
    result(
        f"Polls: {polls:,}, {polling['polls']['304'] / max(polls, 1):.0%} answered 304, "
        f"{polling['bytes_saved'] / 1e6:,.1f} MB saved, "
        f"{plural(polling['entries'], 'new entry', 'new entries')}, {plural(polling['gaps'], 'likely gap')}"
    )
    rows = ((tier, row["feeds"], row["due"], span(row["lag_seconds"])) for tier, row in polling["tiers"].items())
    table(("tier", "feeds", "due", "lag"), rows)
    for name, seconds in polling["platforms_behind"].items():
        result(f"The limit on {name} (FEEDSPIDER_PLATFORM_LANES) keeps its feeds {span(seconds)} behind.")
