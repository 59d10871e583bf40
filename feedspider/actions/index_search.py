"""Find the blocks of Common Crawl's index that hold some keys, by bisecting cluster.idx, which has about 100 MB."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from feedspider.decide.index_keys import KeyRuns
from feedspider.model.common_crawl import Extent
from feedspider.net.ranges import Part
from feedspider.read.archives.cdx import BadIndex, Block, block_of

_LEAST_REQUEST, _MOST_REQUEST = 500_000, 4_000_000
_PROBE_BYTES = (1024, 8192, 65_536)  # a row has about 100, but its key holds a whole address
_NOT_WORTH_A_PROBE = 32_768  # a request costs more time than this many bytes do
_AFTER_ALL = Block(b"\xff", Extent("", 0, 0))

ReadPart = Callable[[int, int], Part]


class _Row(NamedTuple):
    block: Block
    start: int  # in cluster.idx
    end: int


def extents_for(runs: KeyRuns, read: ReadPart) -> list[Extent]:
    """`read` takes an offset in cluster.idx and a length."""
    first, size = _row_from(0, read)
    return _joined(list(_between(first, _Row(_AFTER_ALL, size, size), runs, read)))


def _row_from(offset: int, read: ReadPart) -> tuple[_Row, int]:
    """The first row that is surely whole, and the size of the file."""
    for length in _PROBE_BYTES:
        text, size = read(offset, length)
        start = text.find(b"\n") + 1 if offset else 0
        if (end := text.find(b"\n", start)) >= 0:
            return _Row(block_of(text[start:end]), offset + start, offset + end + 1), size
    raise BadIndex("cluster.idx is not a table of blocks")


def _between(low: _Row, high: _Row, runs: KeyRuns, read: ReadPart) -> Iterator[Extent]:
    """The wanted blocks from `low` up to, but without, `high`. One descent serves all the runs."""
    keys, gap = (low.block.first_key, high.block.first_key), high.start - low.end
    if not runs.touch(*keys):
        return
    if gap > (_MOST_REQUEST if runs.cover(*keys) else _NOT_WORTH_A_PROBE):
        middle, _ = _row_from(low.end + gap // 2, read)
        if middle.start < high.start:  # unless one row fills half of the gap
            yield from _between(low, middle, runs, read)
            yield from _between(middle, high, runs, read)
            return
    rows = read(low.end, gap).body.splitlines() if gap else []
    for block, following in pairwise([low.block, *map(block_of, rows), high.block]):
        if runs.touch(block.first_key, following.first_key):
            yield block.extent


def _joined(blocks: list[Extent]) -> list[Extent]:
    """The service prefers large ranges, but a stopped run downloads one again, so each is a small part of the whole."""
    most = min(max(sum(block.length for block in blocks) // 50, _LEAST_REQUEST), _MOST_REQUEST)
    joined: list[Extent] = []
    for block in blocks:
        last = joined[-1] if joined else Extent("", 0, 0)
        follows = (last.file, last.offset + last.length) == (block.file, block.offset)
        if follows and last.length + block.length <= most:
            joined[-1] = last._replace(length=last.length + block.length)
        else:
            joined.append(block)
    return joined
