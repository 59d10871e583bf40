"""The tables in a workbook: the sheets that are lists, and not covers or notes."""

from collections.abc import Callable

from feedspider.read.lists.columns import columns_called
from feedspider.read.lists.rows import addresses, has_address
from feedspider.read.lists.sheets import Sheet, SheetRow
from feedspider.read.lists.tables import Table, TableRow, count_filled, sounds_like_header, table_of
from feedspider.read.lists.text_tables import COMMENT_LINE, line_cells


def workbook_tables(sheets: list[Sheet], column: str, warn: Callable[[str], None]) -> list[Table]:
    """A sheet that has an address and is left out is named to `warn`."""
    tables = {}
    for sheet in sheets:
        table = _table(sheet)
        if not any(has_address(row.cells) for row in table.rows):
            continue
        if sheet.hidden:
            warn(f"sheet {sheet.name!r} is hidden; skipped")
        else:
            tables[sheet.name] = table
    if column:
        tables = _prefer(tables, lambda table: bool(columns_called(table, column)), f"has no column {column!r}", warn)
    return list(_prefer(tables, _is_list, "looks like notes, not a list", warn).values())


def _prefer(
    tables: dict[str, Table], test: Callable[[Table], bool], fault: str, warn: Callable[[str], None]
) -> dict[str, Table]:
    """Those that pass the test, or all if none does."""
    passed = {name: table for name, table in tables.items() if test(table)} or tables
    for name in tables:
        if name not in passed:
            warn(f"sheet {name!r} {fault}; skipped")
    return passed


def _is_list(table: Table) -> bool:
    """A cover may give its publisher's address, but not under a heading, nor in nearly every row."""
    if count_filled(table.headings) > 1:
        for at, heading in enumerate(table.headings):
            if sounds_like_header([heading]) and has_address(table.column(at)):
                return True
    rows = [row.cells for row in table.rows]
    if table.headings and not sounds_like_header(table.headings):  # it may be only the first line of the notes
        rows.append(table.headings)
    return sum(map(has_address, rows)) > 0.7 * len(rows)


def _table(sheet: Sheet) -> Table:
    rows = [row for row in sheet.rows if not _is_comment(row.cells)]
    width = max((len(row.cells) for row in rows), default=0)
    links = _links(rows)
    linked_columns = sorted({at for _, at in links})
    table_rows = []
    for row in rows:
        if links:
            # The text stays beside the link, since it is often the name.
            cells = row.cells + [""] * (width - len(row.cells))
            cells += [links.get((row.number, at), cells[at]) for at in linked_columns]
        else:
            cells = line_cells(row.cells[0]) if width == 1 else row.cells
        table_rows.append(TableRow(f"sheet {sheet.name!r}, row {row.number}", cells))
    return table_of(table_rows)


def _is_comment(cells: list[str]) -> bool:
    return COMMENT_LINE.match("\t".join(cells)) is not None and bool(cells[0])


def _links(rows: list[SheetRow]) -> dict[tuple[int, int], str]:
    """The hyperlinks that count, by row number and column."""
    # Where most rows have several cells, one that stands alone is a title or a note, and its link is no entry.
    wide = [row for row in rows if count_filled(row.cells) > 1]
    links = {}
    for row in wide if 2 * len(wide) > len(rows) else rows:
        for at, target in row.links.items():
            # An address that the cell shows wins, as in CSV: a link stays behind when its text is corrected.
            if target.lower().startswith(("http:", "https:")) and not addresses(row.cells[at]):
                links[row.number, at] = target
    return links
