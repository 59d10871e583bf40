"""A table, whatever kind of file it came from, and how its header is found."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from feedspider.read.lists.rows import has_address

SAMPLE_ROWS = 300
_MAX_ROWS_ABOVE_DATA = 20
_ADDRESS_HEADING = re.compile(r"\b(urls?|(web ?)?sites?|domains?|home ?page|feeds?|links?|address|web ?pages?)\b")


class TableRow(NamedTuple):
    where: str  # such as "line 3"
    cells: list[str]

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


@dataclass
class Table:
    headings: list[str]  # empty if it has none
    rows: list[TableRow]

    def column(self, at: int) -> list[str]:
        """A sample from the whole length, since a sorted list may start with its oddest rows."""
        cells = [cell for row in self.rows if (cell := row.cell(at))]
        return cells[:: len(cells) // SAMPLE_ROWS + 1]

    @property
    def width(self) -> int:
        return max((len(row.cells) for row in self.rows), default=0)

    def heading(self, at: int) -> str:
        return self.headings[at] if at < len(self.headings) and self.headings[at] else str(at + 1)


def plain(heading: str) -> str:
    return " ".join(re.sub(r"[\W_]+", " ", heading).lower().split())


def sounds_like_header(cells: list[str]) -> bool:
    return any(len(cell) < 30 and _ADDRESS_HEADING.search(plain(cell)) for cell in cells)


def count_filled(cells: list[str]) -> int:
    """A text that is repeated counts once, as a title is in merged cells."""
    return len(set(cells) - {""})


def table_of(rows: list[TableRow]) -> Table:
    """Leaves out empty rows, whatever stands above the header, and the header's repeats."""
    rows = [row for row in rows if any(row.cells)]
    header = _header_position(rows)
    if header is None:
        return Table([], rows)
    headings = rows[header].cells
    return Table(headings, [row for row in rows[header + 1 :] if row.cells != headings])


def _header_position(rows: list[TableRow]) -> int | None:
    """The likeliest of the rows above the data; on a tie, the first."""
    above = []
    for row in rows[:_MAX_ROWS_ABOVE_DATA]:
        if has_address(row.cells):
            break
        above.append(row.cells)
    if not above:
        return None
    best = max(above, key=_likeness_to_header)
    return above.index(best) if count_filled(best) > 1 or sounds_like_header(best) else None


def _likeness_to_header(cells: list[str]) -> tuple[bool, bool, int]:
    # A title such as "Our sites" sounds like a header too, but stands alone in its row.
    return count_filled(cells) > 1, sounds_like_header(cells), count_filled(cells)
