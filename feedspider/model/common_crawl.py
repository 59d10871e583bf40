"""What is to be read of Common Crawl's index, and how far the reading has come."""

from typing import NamedTuple

from msgspec import Struct


class Extent(NamedTuple):
    """Bytes of one file. In the index they are always whole blocks."""

    file: str
    offset: int
    length: int


class Plan(Struct, frozen=True):
    crawl: str
    extents: list[Extent]  # one request each


class Position(Struct, frozen=True):
    """The next line to read."""

    extent: int = 0
    offset: int = 0  # of its block, within the extent
    line: int = 0  # within the block
    host: str = ""  # as the keys write it, of the last line read
    sites: tuple[str, ...] = ()  # those taken under that host: one key covers www2 and the like


def bytes_left(plan: Plan, position: Position) -> int:
    return sum(extent.length for extent in plan.extents[position.extent :]) - position.offset
