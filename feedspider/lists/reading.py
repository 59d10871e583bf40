"""Read a list of sites or feeds in whatever form it has."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from pathlib import Path

from feedspider.errors import WrongCall
from feedspider.lists import tables
from feedspider.lists.opml import outlines
from feedspider.lists.rows import BadRow, Row, address, addresses
from feedspider.web.text import decode, tidy
from feedspider.web.urls import split

MAX_BYTES = 100_000_000
_BAD_ROWS_SHOWN = 100
_FILE_NAME = re.compile(
    r"^[./~](?!/\w+\.)|^[^./]*(?:/.*)?\.(?:txt|csv|tsv|tab|jsonl?|opml|xml|xlsx?|ods|lst|list)$", re.I
)
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b")

Warn = Callable[[str], None]


class Purpose(Enum):
    """The value is patterns for the heading of the column to read, the likeliest first."""

    SITES = (
        r"^(official )?(web ?sites?|web ?pages?|home ?page|site|url|web)( (url|address))?$",
        r"site|url|domain|web",
    )
    FEEDS = (r"^(feed|rss|atom|xml)( ?(feed|url|link|address))*$", r"^url$", r"feed|rss", r"url|link")


def is_file(argument: str) -> bool:
    try:
        path = Path(argument).expanduser()
        return argument == "-" or (path.exists() and not path.is_dir())
    except (OSError, RuntimeError):
        return False


def read_arguments(
    arguments: Iterable[str],
    purpose: Purpose,
    warn: Warn,
    column: str = "",
    may_be_empty: bool = False,
    rejected: list[BadRow] | None = None,
) -> list[Row]:
    """Each argument is a file, "-" for standard input, or an address."""
    rows = []
    for argument in arguments:
        if is_file(argument):
            name = "standard input" if argument == "-" else argument
            found = read_list(_bytes_of(argument), name, purpose, warn, column, rejected)
            if not found and not may_be_empty:
                raise WrongCall(f"{name}: no address was found in it")
            rows += found
        elif (row := address(argument)) and not _FILE_NAME.search(argument):
            rows.append(row._replace(where=argument))
        else:
            shown = _without_password(argument)
            hint = "; an address with a password cannot be used" if shown != argument else ""
            raise WrongCall(f"{shown}: no such file, and not an http(s) address{hint}")
    return rows


def _bytes_of(argument: str) -> bytes:
    try:
        if argument == "-":
            return sys.stdin.buffer.read(MAX_BYTES + 1)
        with Path(argument).expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise WrongCall(f"{argument}: {error.strerror}") from None


def read_list(
    data: bytes, name: str, purpose: Purpose, warn: Warn, column: str = "", rejected: list[BadRow] | None = None
) -> list[Row]:
    """Rows that cannot be read are reported to `warn` and added to `rejected`; the rest are returned."""
    if len(data) > MAX_BYTES:
        raise WrongCall(f"{name}: a list may have at most {MAX_BYTES // 1_000_000} MB; split it")
    if data.startswith(_NOT_TEXT):
        raise WrongCall(f"{name}: this is not a text file; save it as CSV")
    rows, bad = [], []
    try:
        for where, cell, title in _cells(decode(data), purpose, column):
            title, found = tidy(title)[:200], addresses(cell)
            rows += [row._replace(name=title, where=f"{name}, {where}") for row in found]
            if not found:
                bad.append(BadRow(_without_password(cell)[:80], title, where))
    except WrongCall as error:
        raise WrongCall(f"{name}: {error}") from None
    _report(bad, name, warn)
    if rejected is not None:
        rejected += bad
    return rows


def _without_password(text: str) -> str:
    return re.sub(r"//[^/]*@", "//...@", text)


def _report(bad: list[BadRow], name: str, warn: Warn) -> None:
    wrong, empty = [row for row in bad if row.cell], [row.where for row in bad if not row.cell]
    for row in wrong[:_BAD_ROWS_SHOWN]:
        warn(f"{name}, {row.where}: {row.cell!r} is not an address; skipped")
    if len(wrong) > _BAD_ROWS_SHOWN:
        warn(f"{name}: {len(wrong) - _BAD_ROWS_SHOWN:,} more rows are not addresses; skipped")
    if empty:
        more = f" and {len(empty) - 10:,} more" if len(empty) > 10 else ""
        warn(f"{name}: no address at {', '.join(empty[:10])}{more}; skipped")


def _cells(text: str, purpose: Purpose, column: str) -> Iterator[tuple[str, str, str]]:
    """For each row: where it is, what stands in the place of its address, and its name."""
    if re.search(r"<(?:opml|outline)[\s>]", text[:5000], re.I):
        for outline in outlines(text):
            cell = outline.feed
            if purpose is Purpose.SITES:
                feed = address(outline.feed)
                cell = outline.site or (split(feed.url)[0] if feed else outline.feed)
            yield f"line {outline.line}", cell, outline.title
        return
    table = tables.json_table(text) if text.lstrip().startswith(("[", "{")) else tables.text_table(text)
    if not (columns := tables.address_columns(table, purpose.value, column)):
        return
    name = tables.name_column(table, columns)
    width = table.width
    for where, cells in table.rows:
        cells += [""] * (width - len(cells))
        choices = [cells[at] for at in columns if cells[at]] or [""]
        cell = next(filter(addresses, choices), choices[0]) if len(choices) > 1 else choices[0]
        # Wikidata's TSV puts a label's language after it.
        yield where, cell, "" if name is None else re.sub(r"@[a-z]{2}(?:-\w+)?$", "", cells[name])
