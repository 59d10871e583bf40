"""What `report` prints."""

from typing import Any

from feedspider.terminal import result, share, table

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
    if report["failing"]:
        result()
        table(("failing because", "feeds"), report["failing"].items())
    if report["left_out"]:
        result()
        result("Not counted: " + ", ".join(f"{name} {number:,}" for name, number in report["left_out"].items()) + ".")
