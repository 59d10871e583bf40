"""Which columns of a table hold the addresses, and which the names."""

import re
from enum import Enum
from typing import NamedTuple

from feedspider.errors import WrongCall
from feedspider.read.lists.rows import address, addresses, has_address
from feedspider.read.lists.tables import SAMPLE_ROWS, Table, plain
from feedspider.web.places import place_of

_UNRANKED = 99
_WORD = re.compile(r"[^\W\d_]{2}")
_NAME_HEADINGS = (
    r"^organi[sz]ation( ?name)?$|^org( name)?$",
    r"^(agency|institution|university|company|publisher|outlet|myndighet|behörde|organisme)( ?name)?$",
    r"^(name|namn|navn|nom|nombre|nome|naam|名称|名前|название)$|^(item ?)?label$",
    r"^(?!sub|file|user|host|domain|contact|country|state|city|first|last).*(organi[sz]ation|agency|name|label|title)$",
)


class Purpose(Enum):
    """The value is patterns for the heading of the column to read, the likeliest first."""

    SITES = (
        r"^(official )?(web ?sites?|web ?pages?|home ?page|site|url|web)( (url|address))?$",
        r"site|url|domain|web",
    )
    FEEDS = (r"^(feed|rss|atom|xml)( ?(feed|url|link|address))*$", r"^url$", r"feed|rss", r"url|link")


class _Column(NamedTuple):
    """A column, judged by a sample of its cells."""

    at: int
    rank: int  # of its heading; lower is likelier
    urls: list[str]
    filled: int

    @property
    def is_likely(self) -> bool:
        return self.rank != _UNRANKED or 2 * len(self.urls) >= self.filled

    @property
    def is_profiles(self) -> bool:
        """Links to profiles or to an encyclopedia stand beside the sites, and are not them."""
        return all(place_of(url).skipped or "wikidata.org" in url for url in self.urls)


def address_columns(table: Table, purpose: Purpose, chosen: str) -> list[int]:
    """The column to read, then any that say the same and can fill its gaps."""
    if chosen:
        return [_chosen_column(table, chosen)]
    if not (candidates := _candidates(table, purpose)):
        return []
    best, *others = candidates
    agreeing = [other for other in others if _agree(table, best.at, other.at)]
    rivals = [other for other in others if other.rank == best.rank and other not in agreeing]
    if rivals:
        raise _choice_needed(table, [best, *rivals])
    return [column.at for column in (best, *agreeing)]


def _choice_needed(table: Table, columns: list[_Column]) -> WrongCall:
    choices = " and ".join(repr(table.heading(column.at)) for column in sorted(columns))
    return WrongCall(f"the columns {choices} each hold addresses; choose one with --column (or -a column=)")


def columns_called(table: Table, name: str) -> list[int]:
    """`name` is a heading, or a number from 1."""
    return [at for at in range(table.width) if plain(name) in (plain(table.heading(at)), str(at + 1))]


def _chosen_column(table: Table, chosen: str) -> int:
    named = columns_called(table, chosen)
    if not named:
        headings = ", ".join(dict.fromkeys(map(table.heading, range(table.width))))
        raise WrongCall(f"there is no column {chosen!r}; the columns are {headings}")
    # In a workbook, a column's hyperlinks are a second column with the same heading.
    return max(named, key=lambda at: sum(has_address([cell]) for cell in table.column(at)))


def _candidates(table: Table, purpose: Purpose) -> list[_Column]:
    """The likeliest first. A doubtful column counts only if there is no better one."""
    columns = [_judge(table, at, purpose) for at in range(table.width)]
    columns = [column for column in columns if column.urls]
    columns = [column for column in columns if column.is_likely] or columns
    columns = [column for column in columns if not column.is_profiles] or columns
    return sorted(columns, key=lambda column: (column.rank, -len(column.urls)))


def _judge(table: Table, at: int, purpose: Purpose) -> _Column:
    heading, cells = plain(table.heading(at)), table.column(at)
    ranks = [rank for rank, pattern in enumerate(purpose.value) if re.search(pattern, heading)]
    urls = [rows[0].url for cell in cells if (rows := addresses(cell))]
    return _Column(at, min(ranks, default=_UNRANKED), urls, len(cells))


def _agree(table: Table, one: int, other: int) -> bool:
    same = []
    for row in table.rows[:SAMPLE_ROWS]:
        first, second = addresses(row.cell(one)), addresses(row.cell(other))
        if first and second:
            same.append(place_of(first[0].url).domain == place_of(second[0].url).domain)
    return bool(same) and sum(same) >= 0.7 * len(same)


def name_column(table: Table, taken: list[int]) -> int | None:
    others = [at for at in range(table.width) if at not in taken and table.column(at)]
    if not table.headings:
        worded = [at for at in others if _has_words(table.column(at))]
        return worded[0] if len(worded) == 1 else None
    return _first_by_heading(table, others, _NAME_HEADINGS)


def _first_by_heading(table: Table, columns: list[int], patterns: tuple[str, ...]) -> int | None:
    for pattern in patterns:
        for at in columns:
            if re.search(pattern, plain(table.heading(at))):
                return at
    return None


def _has_words(cells: list[str]) -> bool:
    return any(_WORD.search(cell) and not address(cell) for cell in cells)
