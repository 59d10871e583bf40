"""What is happening now."""

import shutil
from collections import Counter
from collections.abc import Mapping

from feedspider.model.groups import ALL
from feedspider.model.rows import Row
from feedspider.store.activity import Activity, Tallies, of_group
from feedspider.store.connection import Store
from feedspider.store.records import Records
from feedspider.store.timetable import Timetable
from feedspider.web.places import place_of_site

POLL_RESULTS = ("304", "unchanged", "changed", "failed")
_TOLERABLE_LAG = 300


def status_of(store: Store) -> Row:
    store.groups.refresh()
    activity, info = Activity(store), store.info()
    workers, holds, counts = activity.workers(), activity.holds(), activity.counts()
    rates: Counter[tuple[frozenset[str], str]] = Counter()
    for worker in workers:
        rates.update(worker.pop("rates"))
    groups = {name: _group_row(store, name, counts, rates, holds) for name in store.groups.now.by_name}
    everything = _group_row(store, None, counts, rates, holds)
    stored = everything["queue"]
    return {
        "workers": workers,
        "groups": groups | {ALL.name: everything},
        "lanes_held": holds,
        "records": Records(store).size(),
        "links": {"stored": stored, "limit": store.config.max_links, "at_limit": stored >= activity.link_limit()},
        "set_aside": activity.set_aside(),
        "polling": _polling(store, of_group(counts)),
        "redis": {
            "where": store.where,
            "memory_bytes": int(info["used_memory"]) if "used_memory" in info else None,
            "memory_limit_bytes": int(info.get("maxmemory", 0)),
            "machine_memory_bytes": int(info.get("total_system_memory", 0)),
            "disk_free_bytes": shutil.disk_usage(store.config.data_dir).free if store.is_embedded else None,
            "durable": info["aof_enabled"] == "1" if "aof_enabled" in info else None,
        },
    }


def _group_row(store: Store, group: str | None, counts: Tallies, rates: Tallies, holds: Mapping[str, int]) -> Row:
    own = of_group(counts, group)
    return {
        "queue": Activity(store).links_queued(group),
        "rate": round(of_group(rates, group)["requests"], 1),
        "requests": own["requests"],
        "pages": own["pages"],
        "feeds": Records(store).listed(group),
        "feeds_per_100_requests": round(100 * own["feeds"] / own["requests"], 1) if own["requests"] else None,
        "errors": {name.removeprefix("error "): n for name, n in own.most_common() if name.startswith("error ")},
        "lanes_held": sum(not group or group in store.groups.now.at(place_of_site(lane), "/") for lane in holds),
    }


def _polling(store: Store, totals: Counter[str]) -> Row:
    timetable, polls = Timetable(store), {name: totals[f"poll {name}"] for name in POLL_RESULTS}
    backlogs = {
        name: waiting * max(store.config.delay, 0.05) for name, waiting in timetable.platform_backlogs().items()
    }
    return {
        "polls": polls,
        "share_304": round(polls["304"] / sum(polls.values()), 3) if any(polls.values()) else None,
        "bytes_saved": totals["bytes saved"],
        "entries": totals["entries"],
        "gaps": totals["gaps"],
        "failing": Records(store).failing(),
        "tiers": timetable.tiers(),
        "platforms_behind": {name: round(seconds) for name, seconds in backlogs.items() if seconds > _TOLERABLE_LAG},
    }
