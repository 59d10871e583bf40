"""Find the table in a text or JSON file, and the columns that hold addresses and names."""

import csv
import io
import json
import re
from dataclasses import dataclass
from typing import Any

from feedspider.errors import WrongCall
from feedspider.lists.rows import address, addresses
from feedspider.web.places import place_of

_SAMPLE = 300
_COMMENT = re.compile(r"(?:^|\s)(?:#|//(?!\S+\.\S+$))[^\n]*")
_NAME_HEADINGS = (
    r"^organi[sz]ation( ?name)?$|^org( name)?$",
    r"^(agency|institution|university|company|publisher|outlet|myndighet|behörde|organisme)( ?name)?$",
    r"^(name|namn|navn|nom|nombre|nome|naam|名称|名前|название)$|^(item ?)?label$",
    r"^(?!sub|file|user|host|domain|contact|country|state|city|first|last).*(organi[sz]ation|agency|name|label|title)$",
)


@dataclass
class Table:
    headings: list[str]  # empty if it has none
    rows: list[tuple[str, list[str]]]  # where each is, and its cells

    def column(self, at: int) -> list[str]:
        """A sample from the whole length, since a sorted list may start with its oddest rows."""
        cells = [cells[at] for _, cells in self.rows if at < len(cells) and cells[at]]
        return cells[:: len(cells) // _SAMPLE + 1]

    @property
    def width(self) -> int:
        return max((len(cells) for _, cells in self.rows), default=0)

    def heading(self, at: int) -> str:
        return self.headings[at] if at < len(self.headings) and self.headings[at] else str(at + 1)


def _plain(heading: str) -> str:
    return " ".join(re.sub(r"[\W_]+", " ", heading).lower().split())


def _has_address(cells: list[str]) -> bool:
    return any(map(addresses, cells))


def _line_cells(line: str) -> list[str]:
    """A line of plain text may have a name before or after its address."""
    line = re.sub(r"^(?:[-*•]|\d+[.)])\s+", "", _COMMENT.sub("", line).strip())
    words = line.split()
    if len(words) > 1 and not all(map(address, words)):
        if address(words[0]):
            return [words[0], " ".join(words[1:]).strip("-–—:() ")]
        if address(words[-1]) and (words[-1].startswith(("http", "www.")) or words[-2].endswith((":", "-", "–"))):
            return [words[-1], " ".join(words[:-1]).strip("-–—: ")]
    return [line]


def _delimited(text: str, delimiter: str) -> list[tuple[str, list[str]]]:
    lines = io.StringIO(re.sub(r"(?m)^[ \t]*(?:#(?![,;\t|])|// ).*$", "", text), newline="")
    reader, rows, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [], 1
    try:
        for cells in reader:
            rows.append((f"line {line}", [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise WrongCall(f"line {line}: {error}; a quotation mark may be left open") from None
    return rows


def text_table(text: str) -> Table:
    text = re.sub(r"\r\n?", "\n", text)
    sample = text[:30_000]

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [cells for _, cells in _delimited(sample, delimiter) if len(cells) > 1]
        return sum(map(_has_address, rows)), -sum(len(cell) for cells in rows for cell in cells if addresses(cell))

    delimiter = max("\t;,|", key=fit)
    as_lines = sum(_has_address(_line_cells(line)) for line in sample.split("\n"))
    delimited = fit(delimiter)[0]
    # Commas in the comments or the addresses of a plain list do not make it a table.
    if delimited and delimited >= 0.8 * as_lines and _is_table(sample, delimiter):
        rows = _delimited(text, delimiter)
    else:
        rows = [(f"line {number}", _line_cells(line)) for number, line in enumerate(text.split("\n"), 1)]
    rows = [row for row in rows if any(row[1])]
    first = next((at for at, (_, cells) in enumerate(rows) if _has_address(cells)), len(rows))
    # The header is the fullest row above the data; on a tie, the last one that sounds like a header.
    above = range(min(first, 20))
    header = max(
        above, key=lambda at: (_sounds_like_header(rows[at][1]), sum(map(bool, rows[at][1])), -at), default=None
    )
    if header is None or (len(rows[header][1]) == 1 and not _sounds_like_header(rows[header][1])):
        return Table([], rows)
    return Table(rows[header][1], [row for row in rows[header + 1 :] if row[1] != rows[header][1]])


def _is_table(sample: str, delimiter: str) -> bool:
    return any(delimiter in _COMMENT.sub("", line) for line in sample.split("\n"))


def _sounds_like_header(cells: list[str]) -> bool:
    words = r"(^| )(urls?|(web ?)?sites?|domains?|home ?page|feeds?|links?|address|web ?pages?)( |$)"
    return any(len(cell) < 30 and re.search(words, _plain(cell)) for cell in cells)


def json_table(text: str) -> Table:
    try:
        try:
            data, unit = json.loads(text), "item"
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            data, unit = [json.loads(line) for line in text.split("\n") if line.strip()], "line"
        records = [_flat(record) for record in _records(data)]
    except json.JSONDecodeError as error:
        raise WrongCall(f"not valid JSON: {error}") from None
    except RecursionError:
        raise WrongCall("the JSON is nested too deeply") from None
    headings = list(dict.fromkeys(name for record in records[:10_000] for name in record))[:200]
    rows = [
        (f"{unit} {number}", [record.get(name, "") for name in headings]) for number, record in enumerate(records, 1)
    ]
    return Table(headings, [row for row in rows if any(row[1])])


def _records(data: Any) -> list[Any]:
    """The list in the document, wherever it is wrapped, as a SPARQL result's is."""
    if not isinstance(data, dict):
        return data if isinstance(data, list) else [data]
    if any(isinstance(value, str) and address(value) for value in data.values()):
        by_name = len(data) > 1 and not _sounds_like_header(list(data))
        return [{"name": name, "url": value} for name, value in data.items()] if by_name else [data]
    lists = [_records(value) for value in data.values() if isinstance(value, dict | list)]
    lists = [each for each in lists if any(_has_address(list(_flat(record).values())) for record in each[:_SAMPLE])]
    return [record for each in lists for record in each]


def _flat(record: Any) -> dict[str, str]:
    if isinstance(record, list):
        record = {str(at + 1): value for at, value in enumerate(record)}
    cells = {}
    for name, value in (record if isinstance(record, dict) else {"url": record}).items():
        value = value.get("value") if isinstance(value, dict) else value
        cells[name] = " ".join(
            str(each) for each in (value if isinstance(value, list) else [value]) if each is not None
        )
    return cells


def address_columns(table: Table, preferred: tuple[str, ...], chosen: str) -> list[int]:
    """The column to read, then any that say the same and can fill its gaps. `preferred` are patterns for headings."""
    every = range(table.width)
    if chosen:
        if not (named := [at for at in every if _plain(chosen) in (_plain(table.heading(at)), str(at + 1))]):
            raise WrongCall(f"there is no column {chosen!r}; the columns are {', '.join(map(table.heading, every))}")
        return named[:1]

    def rank(at: int) -> int:
        return next((n for n, pattern in enumerate(preferred) if re.search(pattern, _plain(table.heading(at)))), 9)

    found = {at: [rows[0].url for cell in table.column(at) if (rows := addresses(cell))] for at in every}
    usable = [at for at in every if found[at] and (2 * len(found[at]) >= len(table.column(at)) or rank(at) < 9)]
    usable = usable or [at for at in every if found[at]]
    # Links to profiles or to an encyclopedia stand beside the sites, and are not them.
    own = [at for at in usable if not all(place_of(url).skipped or "wikidata.org" in url for url in found[at])]
    usable = sorted(own or usable, key=lambda at: (rank(at), -len(found[at])))
    agreeing = [at for at in usable if _agree(table, usable[0], at)]
    if rivals := [at for at in usable if at not in agreeing and rank(at) == rank(usable[0])]:
        choices = " and ".join(repr(table.heading(at)) for at in sorted([usable[0], *rivals]))
        raise WrongCall(f"the columns {choices} each hold addresses; choose one with --column (or -a column=)")
    return agreeing


def _agree(table: Table, one: int, other: int) -> bool:
    both = [(addresses(c[one]), addresses(c[other])) for _, c in table.rows[:_SAMPLE] if len(c) > max(one, other)]
    same = [place_of(a[0].url).domain == place_of(b[0].url).domain for a, b in both if a and b]
    return one == other or (bool(same) and sum(same) >= 0.7 * len(same))


def name_column(table: Table, taken: list[int]) -> int | None:
    others = [at for at in range(table.width) if at not in taken and table.column(at)]
    for pattern in _NAME_HEADINGS:
        for at in others:
            if re.search(pattern, _plain(table.heading(at))):
                return at
    worded = [
        at for at in others if any(re.search(r"[^\W\d_]{2}", cell) and not address(cell) for cell in table.column(at))
    ]
    return worded[0] if len(worded) == 1 and not table.headings else None
