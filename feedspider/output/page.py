"""`report --html`: one page that needs nothing else."""

import base64
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import msgspec
import pygal
from lxml import etree
from pygal.style import Style

from feedspider.model.feeds import Listing
from feedspider.model.rows import iso
from feedspider.output import report as tables

_POLLS = {"304": "not modified (304)", "unchanged": "same body", "changed": "changed", "failed": "failed"}
_STYLE = Style(
    background="transparent",
    plot_background="transparent",
    foreground="#44505c",
    foreground_strong="#44505c",
    foreground_subtle="#dfe3e8",
    colors=("#e8843c",),
    opacity="1",
    font_family="system-ui, sans-serif",
    label_font_size=14,
    major_label_font_size=14,
    value_font_size=14,
    value_colors=("#1b232b",),
)


class FeedTable:
    """The page's data: a row for each feed, in the order of the columns that page.js names."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._ranks = {name: rank for rank, name in enumerate(folders)}
        self.rows: dict[str, tuple[str, ...]] = {}

    def add(self, feed: Listing, status: str) -> None:
        names = " ".join(sorted(feed.groups, key=lambda name: self._ranks.get(name, 0)))
        last = (iso(feed.last_entry) or "")[:10]
        self.rows[feed.id] = feed.url, feed.title, feed.organization, names, feed.language, status, last, feed.site_url


def _chart(title: str, values: Mapping[str, int], nothing: str) -> str:
    shown = {name: number for name, number in values.items() if number}
    if not shown:
        return f"<figure><figcaption>{title}</figcaption><p>{nothing}</p></figure>"
    chart = pygal.HorizontalBar(
        style=_STYLE,
        width=440,
        height=24 + 30 * len(shown),
        margin=8,
        margin_right=64,
        show_legend=False,
        show_x_labels=False,
        print_values=True,
        print_values_position="top",
        value_formatter="{:,.0f}".format,
        range=(0, max(shown.values())),
        js=[],
    )
    chart.x_labels = list(reversed(shown))
    chart.add("", list(reversed(shown.values())))
    svg = etree.fromstring(chart.render())
    etree.strip_elements(svg, "{*}script", "{*}title", "{*}desc", etree.Comment)
    svg.set("role", "img")
    svg.set("aria-label", f"{title}: " + ", ".join(f"{name} {number:,}" for name, number in shown.items()))
    return f"<figure><figcaption>{title}</figcaption>{etree.tostring(svg, encoding='unicode')}</figure>"


def _table(label: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cells(tag: str, values: Sequence[object]) -> str:
        texts = (f"{value:,}" if isinstance(value, int) else escape(str(value)) for value in values)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    body = "".join(cells("td", row) for row in rows)
    table = f'<table class="figures"><thead>{cells("th", headings)}</thead><tbody>{body}</tbody></table>'
    return f'<h2>{label}</h2><div class="scroll" tabindex="0" role="region" aria-label="{label}">{table}</div>'


def render(report: dict[str, Any], feeds: FeedTable) -> str:
    template, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    everything = report["groups"]["all"]
    by_group = {name: row["feeds"] for name, row in report["groups"].items() if name != "all"}
    none = "No feeds yet."
    charts = (
        _chart("Feeds by group", dict(sorted(by_group.items(), key=lambda pair: -pair[1])), none),
        _chart("Feeds by way of discovery", report["found_by"], none),
        _chart("Feeds by their latest entry", report["last_entry"], none),
        _chart("Polls by result", {_POLLS[name]: number for name, number in report["polls"].items()}, "No polls yet."),
    )
    headline = (
        (f"{report['total']:,}", "working feeds"),
        (f"{everything['sites_visited']:,}", "sites visited"),
        (tables.percent(everything["active_share"]), "active"),
        (tables.percent(everything["missed_by_link_tags_share"]), "named by no link tag"),
    )
    return Template(template).substitute(
        made=report["made"].replace("T", " ")[:16],
        headline="".join(f"<li><b>{number}</b> {what}</li>" for number, what in headline),
        charts="".join(charts),
        tables=_table("Groups", tables.GROUP_HEADINGS, tables.group_rows(report))
        + _table("What became of the sites", *tables.outcome_rows(report))
        + _table("Where the feeds are hosted", ("host", "feeds", "share"), tables.host_rows(report)),
        # With no "<" in it, nothing in the data can end its element.
        data=msgspec.json.encode(sorted(feeds.rows.values())).decode().replace("<", "\\u003c"),
        legend=escape(" ".join(tables.LEGEND)),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
