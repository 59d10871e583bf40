"""The HTML report's bar charts."""

from collections.abc import Mapping
from typing import Any

import pygal
from lxml import etree
from pygal.style import Style

from feedspider.output import page_words as words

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


def charts(report: dict[str, Any]) -> str:
    by_group = {name: row["feeds"] for name, row in report["groups"].items() if name != "all"}
    largest_first = dict(sorted(by_group.items(), key=lambda pair: -pair[1]))
    ways = {words.WAYS.get(name, "not recorded"): number for name, number in report["found_by"].items()}
    ages = {words.AGES.get(name, name): number for name, number in report["last_entry"].items()}
    polls = {words.POLLS[name]: number for name, number in report["polls"].items()}
    feeds, checks = f"Working feeds, {report['total']:,} in all.", f"Checks, {sum(polls.values()):,} in all."
    return "".join(
        (
            _figure("Feeds by group", f"{feeds} One can be in several groups.", largest_first),
            _figure("How the feeds were found", f"{feeds} Each counts where it was first met.", ways),
            _figure("Age of the latest entry", f"{feeds} Each is in one bar.", ages),
            _figure("Checks for new entries", f"{checks} A feed is checked again and again.", polls),
        )
    )


def _figure(title: str, counted: str, values: Mapping[str, int]) -> str:
    shown = {name: number for name, number in values.items() if number}
    body = f"<p>{counted}</p>{_bars(title, shown)}" if shown else "<p>None yet.</p>"
    return f"<figure><figcaption>{title}</figcaption>{body}</figure>"


def _bars(title: str, shown: dict[str, int]) -> str:
    chart = pygal.HorizontalBar(
        style=_STYLE,
        width=380,
        height=24 + 30 * len(shown),
        margin=8,
        margin_right=64,
        show_legend=False,
        show_x_labels=False,
        print_values=True,
        print_values_position="top",
        value_formatter="{:,.0f}".format,
        range=(0, max(shown.values())),
        truncate_label=-1,
        js=[],
    )
    chart.x_labels = list(reversed(shown))
    chart.add("", list(reversed(shown.values())))
    svg = etree.fromstring(chart.render())
    etree.strip_elements(svg, "{*}script", "{*}title", "{*}desc", etree.Comment)
    svg.set("role", "img")
    svg.set("aria-label", f"{title}: " + ", ".join(f"{name} {number:,}" for name, number in shown.items()))
    return etree.tostring(svg, encoding="unicode")
