"""The table in a text file: CSV and its kin, or an address on each line."""

import csv
import io
import re

from feedspider.errors import WrongCall
from feedspider.read.lists.rows import address, addresses, has_address
from feedspider.read.lists.tables import Table, TableRow, table_of

COMMENT_LINE = re.compile(r"^[ \t]*(?:#(?![,;\t|])|// ).*$", re.M)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//(?!\S+\.\S+$))[^\n]*")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_SAMPLE_CHARACTERS = 30_000


def text_table(text: str) -> Table:
    text = re.sub(r"\r\n?", "\n", text)
    if delimiter := _delimiter_of(text[:_SAMPLE_CHARACTERS]):
        return table_of(_delimited_rows(text, delimiter))
    lines = enumerate(text.split("\n"), 1)
    return table_of([TableRow(f"line {number}", line_cells(line)) for number, line in lines])


def line_cells(line: str) -> list[str]:
    """A line of plain text may have a name before or after its address."""
    line = _BULLET.sub("", _COMMENT.sub("", line).strip())
    words = line.split()
    if len(words) < 2 or all(map(address, words)):
        return [line]
    if address(words[0]):
        return [words[0], " ".join(words[1:]).strip("-–—:() ")]
    set_apart = words[-1].startswith(("http", "www.")) or words[-2].endswith((":", "-", "–"))
    if set_apart and address(words[-1]):
        return [words[-1], " ".join(words[:-1]).strip("-–—: ")]
    return [line]


def _delimiter_of(sample: str) -> str | None:
    """None for a plain list. Commas in its comments or its addresses do not make it a table."""
    fits = {delimiter: _fit(sample, delimiter) for delimiter in "\t;,|"}
    delimiter = max(fits, key=lambda each: fits[each])
    lines = sample.split("\n")
    found_as_table, _ = fits[delimiter]
    found_as_lines = sum(has_address(line_cells(line)) for line in lines)
    if not found_as_table or found_as_table < 0.8 * found_as_lines:
        return None
    return delimiter if any(delimiter in _COMMENT.sub("", line) for line in lines) else None


def _fit(sample: str, delimiter: str) -> tuple[int, int]:
    """More rows with an address fit better. So do shorter addresses: a wrong delimiter leaves other cells on them."""
    rows = [row.cells for row in _delimited_rows(sample, delimiter) if len(row.cells) > 1]
    length = sum(len(cell) for cells in rows for cell in cells if addresses(cell))
    return sum(map(has_address, rows)), -length


def _delimited_rows(text: str, delimiter: str) -> list[TableRow]:
    lines = io.StringIO(COMMENT_LINE.sub("", text), newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(TableRow(f"line {line}", [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise WrongCall(f"line {line}: {error}; a quotation mark may be left open") from None
    return rows
