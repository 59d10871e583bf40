"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import Any

from feedspider.errors import WrongCall

_FILTERS = (
    "group",
    "organization",
    "status",
    "kind",
    "language",
    "tier",
    "since",
    "changed_since",
    "search",
    "failing",
    "substitutes",
    "everything",
)


def add_column(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--column", default="", metavar="NAME", help="the column of addresses, if a table has several")


def add_page(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--page", action="store_true", help="take a page's list of articles, or a sitemap, as a feed")


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write to this file, in the format that its suffix names"
    )
    parser.add_argument(
        "--format", type=str.lower, choices=("opml", "csv", "json", "jsonl", "txt"), help="txt unless -o says otherwise"
    )


def add_site_lists(parser: argparse.ArgumentParser, explanation: str) -> None:
    parser.add_argument("--from", dest="files", action="append", default=[], metavar="FILE", help=explanation)
    add_column(parser)


def add_feed_filters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--everything", action="store_true", help="leave nothing out but what the filters exclude")
    add_site_lists(parser, "only the sites of this list")
    parser.add_argument("--group", metavar="NAME", help="only these groups")
    parser.add_argument("--organization", "--organisation", metavar="TEXT", help="only names that contain this")
    parser.add_argument("--search", metavar="WORDS", help="all of these in the title, description or categories")
    parser.add_argument("--status", help="active, stale, undated, empty, dead, retired, unverified, removed, archived")
    parser.add_argument("--kind", help="posts, comments, podcast, events, topic")
    parser.add_argument("--language", metavar="CODE", help="such as en or sv")
    parser.add_argument(
        "--titled", nargs="?", const="yes", choices=("yes", "no"), help="whether entries have meaningful titles"
    )
    parser.add_argument("--tier", help="fast, known, extra")
    parser.add_argument(
        "--since", metavar="WHEN", help="first seen since a date or time (UTC), or within an age such as 7d"
    )
    parser.add_argument("--changed-since", metavar="WHEN", help="those that have appeared, moved or died since then")
    parser.add_argument("--failing", action="store_true", help="only those whose last poll failed, dead ones too")
    parser.add_argument(
        "--substitutes", action="store_true", help="only the pages and sitemaps that stand in for feeds"
    )


def feed_filters(opts: argparse.Namespace) -> dict[str, Any]:
    """As `Catalogue.feeds` takes them."""
    return {name: getattr(opts, name) for name in _FILTERS} | {"titled": opts.titled and opts.titled == "yes"}


def refuse_to_overwrite(output: str | None, inputs: list[str]) -> None:
    paths = [Path(name).expanduser().resolve() for name in inputs if name != "-"]
    if output and Path(output).expanduser().resolve() in paths:
        raise WrongCall(f"{output} is also the list to read; write to another file")
