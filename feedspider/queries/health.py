"""What is wrong, for `status --check`."""

from collections.abc import Iterator

from feedspider.config import Config
from feedspider.model.rows import Row
from feedspider.terminal import plural, span

NEARLY_FULL = 0.9
_LEAST_DISK = 200_000_000


def problems_in(status: Row, config: Config) -> list[str]:
    return [*_of_polling(status, config), *_of_the_store(status["redis"])]


def _of_polling(status: Row, config: Config) -> Iterator[str]:
    tiers = status["polling"]["tiers"]
    due = sum(row["due"] for row in tiers.values())
    if due and not any(worker["job"] == "poll" for worker in status["workers"]):
        yield f"no poller is running, and polls are due for {plural(due, 'feed')}"
    for tier, row in tiers.items():
        if row["lag_seconds"] > 2 * config.bounds(tier)[0]:
            yield f"the tier {tier} is {span(row['lag_seconds'])} behind"


def _of_the_store(redis: Row) -> Iterator[str]:
    used, limit = redis["memory_bytes"] or 0, redis["memory_limit_bytes"] or redis["machine_memory_bytes"]
    if limit and used > NEARLY_FULL * limit:
        yield f"the store is nearly full: it uses {used / 1e6:,.0f} of {limit / 1e6:,.0f} MB of memory"
    free = redis["disk_free_bytes"]
    if free is not None and free < max(used, _LEAST_DISK):  # it must have room to write its file anew
        yield f"the store is nearly full: its disk has {free / 1e6:,.0f} MB left"
