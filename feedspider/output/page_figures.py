"""The HTML report's fixed figures. Each share stands with its count."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from feedspider.model.rows import Verdict
from feedspider.output import page_words as words
from feedspider.output.report import host_rows
from feedspider.terminal import share

Report = dict[str, Any]
Cells = Sequence[object]


class _Markup(str):
    """A cell that is escaped already."""


def headline(report: Report) -> str:
    row = report["groups"]["all"]
    feeds, sites, crawled = row["feeds"], row["sites_visited"], row["found_by_crawling"]
    missed, with_feeds = row["missed_by_link_tags"], row["outcomes"].get(Verdict.FOUND, 0)
    tiles = (
        (f"{feeds:,}", "working feeds", "each counted once, however many addresses it has"),
        (f"{sites:,}", "sites visited", f"feeds were found on {with_feeds:,} of them"),
        (share(row["active"], feeds), "active", f"{row['active']:,} of {feeds:,} feeds posted within a year"),
        (
            share(missed, crawled),
            "not announced",
            f"{missed:,} of the {crawled:,} feeds that the crawler found are not where feed readers look",
        ),
    )
    return "".join(f"<li><b>{number}</b> {name} <small>{counted}</small></li>" for number, name, counted in tiles)


def tables(report: Report) -> str:
    parts = (_failing, _left_out, _groups, _outcomes, _effort, _hosts)
    return "".join(part(report) for part in parts)


def glossary() -> str:
    return "".join(f"<dt>{escape(name)}</dt><dd>{escape(meaning)}</dd>" for name, meaning in words.GLOSSARY)


def _failing(report: Report) -> str:
    note = f"The last check failed for {sum(report['failing'].values()):,} of all the feeds on record, working or not."
    rows = [(words.plain_cause(cause), number) for cause, number in report["failing"].items()]
    return _table("Failing feeds", note, ("Cause", "Feeds"), rows)


def _left_out(report: Report) -> str:
    note = f"On record, but not among the working feeds: {sum(report['left_out'].values()):,}."
    rows = [(words.LEFT_OUT.get(name, name), number) for name, number in report["left_out"].items()]
    return _table("Not counted", note, ("What", "Number"), rows)


def _groups(report: Report) -> str:
    note = "Working feeds. “Not announced” is out of those that the crawler found, without those added by hand."
    rows = [
        (
            name,
            row["feeds"],
            _part(row["active"], row["feeds"]),
            _part(row["stale"], row["feeds"]),
            _part(row["missed_by_link_tags"], row["found_by_crawling"]),
            _languages(row["languages"]),
        )
        for name, row in report["groups"].items()
        if row["feeds"]
    ]
    return _table("Groups", note, ("Group", "Feeds", "Active", "Stale", "Not announced", "Main languages"), rows)


def _outcomes(report: Report) -> str:
    outcomes = [Verdict(name) for name in report["groups"]["all"]["outcomes"]]
    rows = [
        (group, row["sites_visited"], *(row["outcomes"].get(name, 0) for name in outcomes))
        for group, row in report["groups"].items()
        if row["outcomes"]
    ]
    headings = ("Group", "Sites", *(words.OUTCOMES[name].name.capitalize() for name in outcomes))
    return _table(
        "What became of the sites", "Sites visited, by outcome. One can be in several groups.", headings, rows
    )


def _effort(report: Report) -> str:
    note = (
        "A request is one fetch of a page or a file. A duplicate is another address of a known feed. "
        "A false lead is an address that was tried and was no working feed."
    )
    rows = [
        (
            name,
            row["requests"],
            "-" if row["requests_per_feed"] is None else f"{row['requests_per_feed']:.1f}",
            row["duplicates_merged"],
            row["candidates_refused"],
        )
        for name, row in report["groups"].items()
        if row["requests"]
    ]
    return _table(
        "What the search took", note, ("Group", "Requests", "Per feed found", "Duplicates", "False leads"), rows
    )


def _hosts(report: Report) -> str:
    note = "Working feeds, each under its blog or feed service if it has one, or else by the kind of its address."
    return _table("Where the feeds are hosted", note, ("Host", "Feeds", "Share"), host_rows(report))


def _part(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({share(part, whole)})" if whole else "-"


def _languages(counts: dict[str, int]) -> _Markup:
    """The browser knows the languages' names, and puts them in place of the codes."""
    commonest = list(counts.items())[:2]
    return _Markup(", ".join(f'<span class="language">{escape(code)}</span> {n:,}' for code, n in commonest))


def _cell(value: object) -> str:
    if isinstance(value, _Markup):
        return value
    return f"{value:,}" if isinstance(value, int) else escape(str(value))


def _row(tag: str, values: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_cell(value)}</{tag}>" for value in values) + "</tr>"


def _table(title: str, note: str, headings: Cells, rows: Sequence[Cells]) -> str:
    body = "".join(_row("td", row) for row in rows)
    table = f'<table class="figures"><thead>{_row("th", headings)}</thead><tbody>{body}</tbody></table>'
    region = f'<div class="scroll" tabindex="0" role="region" aria-label="{title}">{table}</div>'
    return f"<h2>{title}</h2>" + (f'<p class="note">{note}</p>{region}' if rows else '<p class="note">None.</p>')
