"""What `status` prints."""

from typing import Any

from feedspider.terminal import plural, result, span, table

_HOLDS_SHOWN = 10


def print_status(status: dict[str, Any]) -> None:
    _print_workers(status["workers"])
    rows = status["groups"]
    active = {
        name: row for name, row in rows.items() if name == "all" or row["queue"] or row["requests"] or row["feeds"]
    }
    _print_groups(active)
    _print_errors(active)
    _print_hindrances(status)
    _print_polling(status["polling"])
    _print_store(status["redis"])


def _print_workers(workers: list[dict[str, Any]]) -> None:
    result(f"Workers: {len(workers) or 'none running'}")
    for worker in workers:
        job = " ".join([worker["job"], *(name for name in worker["groups"] if name != worker["job"])])
        result(f"  {worker['name']}  {job}  {worker['rate']} requests/s")


def _print_groups(groups: dict[str, Any]) -> None:
    rows = [
        (
            *(name, row["queue"], row["rate"], row["requests"], row["feeds"]),
            *(row["feeds_per_100_requests"] or "-", sum(row["errors"].values()), row["lanes_held"]),
        )
        for name, row in groups.items()
    ]
    result()
    table(("group", "queue", "requests/s", "requests", "feeds", "feeds/100 req", "errors", "held back"), rows)


def _print_errors(groups: dict[str, Any]) -> None:
    if errors := {name: row["errors"] for name, row in groups.items() if row["errors"]}:
        result()
        result("Errors:")
        for name, causes in errors.items():
            result(f"  {name}: " + ", ".join(f"{cause} {number:,}" for cause, number in causes.items()))


def _print_hindrances(status: dict[str, Any]) -> None:
    for lane, seconds in list(status["lanes_held"].items())[:_HOLDS_SHOWN]:
        result(f"Held back at the server's request: {lane}, for {span(seconds)}")
    if status["links"]["at_limit"]:
        result("The limit on stored links (FEEDSPIDER_MAX_LINKS) is reached: only feed candidates are taken.")
    if status["set_aside"]:
        result(f"{plural(status['set_aside'], 'job')} set aside after crashing workers; see `requeue --list`.")


def _print_store(redis: dict[str, Any]) -> None:
    limit = f" of {redis['memory_limit_bytes'] / 1e6:,.0f} MB" if redis["memory_limit_bytes"] else ""
    result()
    size = "" if redis["memory_bytes"] is None else f", {redis['memory_bytes'] / 1e6:,.1f} MB{limit}"
    result(f"Store: {redis['where']}{size}")
    if redis["durable"] is False:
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
    if failing := polling["failing"]:
        causes = ", ".join(f"{cause} {number:,}" for cause, number in failing.items())
        result(f"Failing feeds: {causes}. `export --failing` names them.")
    for name, seconds in polling["platforms_behind"].items():
        result(f"The limit on {name} (FEEDSPIDER_PLATFORM_LANES) keeps its feeds {span(seconds)} behind.")
