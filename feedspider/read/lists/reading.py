"""Read a list of sites or feeds in whatever form it has."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from feedspider.errors import WrongCall
from feedspider.read.lists.arguments import address_argument, file_bytes, is_file
from feedspider.read.lists.columns import Purpose, address_columns, name_column
from feedspider.read.lists.json_tables import json_table
from feedspider.read.lists.opml import Outline, is_opml, outlines
from feedspider.read.lists.rows import BadRow, Row, address, addresses, without_password
from feedspider.read.lists.sheets import may_be_workbook, read_sheets
from feedspider.read.lists.tables import Table, TableRow
from feedspider.read.lists.text_tables import text_table
from feedspider.read.lists.workbook_tables import workbook_tables
from feedspider.web.text import decode, tidy
from feedspider.web.urls import split

__all__ = ["Purpose", "is_file", "read_arguments", "read_list"]

MAX_BYTES = 100_000_000
_BAD_ROWS_SHOWN = 100
_EMPTY_ROWS_SHOWN = 10
_OTHER_FILES = {b"%PDF": "a PDF file; save its table as CSV", b"\x1f\x8b": "a gzip file; unpack it"}
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table)\b", re.I)
_LANGUAGE_TAG = re.compile(r"@[a-z]{2}(?:-\w+)?$")  # Wikidata's TSV puts one after each label

Warn = Callable[[str], None]


class _Item(NamedTuple):
    where: str
    cell: str  # what stands in the place of its address
    name: str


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
        if not is_file(argument):
            rows.append(address_argument(argument))
            continue
        name = "standard input" if argument == "-" else argument
        found = read_list(file_bytes(argument, MAX_BYTES + 1), name, purpose, warn, column, rejected)
        if not found and not may_be_empty:
            raise WrongCall(f"{name}: no address was found in it")
        rows += found
    return rows


def read_list(
    data: bytes, name: str, purpose: Purpose, warn: Warn, column: str = "", rejected: list[BadRow] | None = None
) -> list[Row]:
    """Rows that cannot be read are reported to `warn` and added to `rejected`; the rest are returned."""
    rows, bad = [], []
    try:
        for item in _items(data, purpose, column, lambda message: warn(f"{name}: {message}")):
            title, found = tidy(item.name)[:200], addresses(item.cell)
            rows += [row._replace(name=title, where=f"{name}, {item.where}") for row in found]
            if not found:
                bad.append(BadRow(without_password(item.cell)[:80], title, item.where))
    except WrongCall as error:
        raise WrongCall(f"{name}: {error}") from None
    _report_wrong([row for row in bad if row.cell], name, warn)
    _report_empty([row.where for row in bad if not row.cell], name, warn)
    if rejected is not None:
        rejected += bad
    return rows


def _items(data: bytes, purpose: Purpose, column: str, warn: Warn) -> Iterator[_Item]:
    if len(data) > MAX_BYTES:
        raise WrongCall(f"a list may have at most {MAX_BYTES // 1_000_000} MB; split it")
    if may_be_workbook(data):
        for table in workbook_tables(read_sheets(data), column, warn):
            yield from _table_items(table, purpose, column)
        return
    text = _text_of(data)
    if is_opml(text):
        yield from (_outline_item(outline, purpose) for outline in outlines(text))
    elif _MARKUP.match(text):
        raise WrongCall("this is a web page or XML, not OPML or a workbook; save its table as CSV")
    elif text.lstrip().startswith(("[", "{")):
        yield from _table_items(json_table(text), purpose, column)
    else:
        yield from _table_items(text_table(text), purpose, column)


def _text_of(data: bytes) -> str:
    for start, description in _OTHER_FILES.items():
        if data.startswith(start):
            raise WrongCall(f"this is {description}")
    text = decode(data)
    if text[:2000].rstrip("\0").count("\0") > 2:  # a stray one is no proof
        raise WrongCall("this is neither text nor a workbook")
    return text


def _outline_item(outline: Outline, purpose: Purpose) -> _Item:
    cell = outline.feed
    if purpose is Purpose.SITES:
        feed = address(outline.feed)
        cell = outline.site or (split(feed.url)[0] if feed else outline.feed)
    return _Item(f"line {outline.line}", cell, outline.title)


def _table_items(table: Table, purpose: Purpose, column: str) -> Iterator[_Item]:
    if not (columns := address_columns(table, purpose, column)):
        return
    names = name_column(table, columns)
    for row in table.rows:
        name = "" if names is None else _LANGUAGE_TAG.sub("", row.cell(names))
        yield _Item(row.where, _address_cell(row, columns), name)


def _address_cell(row: TableRow, columns: list[int]) -> str:
    """The first that holds an address, or else the first that holds anything."""
    cells = [row.cell(at) for at in columns if row.cell(at)]
    if len(cells) > 1:
        return next(filter(addresses, cells), cells[0])
    return cells[0] if cells else ""


def _report_wrong(rows: list[BadRow], name: str, warn: Warn) -> None:
    for row in rows[:_BAD_ROWS_SHOWN]:
        warn(f"{name}, {row.where}: {row.cell!r} is not an address; skipped")
    if len(rows) > _BAD_ROWS_SHOWN:
        warn(f"{name}: {len(rows) - _BAD_ROWS_SHOWN:,} more rows are not addresses; skipped")


def _report_empty(places: list[str], name: str, warn: Warn) -> None:
    if places:
        more = f" and {len(places) - _EMPTY_ROWS_SHOWN:,} more" if len(places) > _EMPTY_ROWS_SHOWN else ""
        warn(f"{name}: no address at {', '.join(places[:_EMPTY_ROWS_SHOWN])}{more}; skipped")
