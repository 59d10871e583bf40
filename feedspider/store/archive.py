"""The daily files of entries. Each line ends with its id in the stream, so the files say how far they have come."""

import fcntl
import os
import re
import socket
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from feedspider.errors import StoreFull
from feedspider.model.rows import iso
from feedspider.store.connection import Store
from feedspider.store.entries import Entries, StreamId, id_text

_FIELD = b',"cursor":"'
_LINE_END = re.compile(rb'(\d+)-(\d+)"}')
_TAIL = 1 << 23  # longer than any two lines


def _rows(lines: Iterable[bytes]) -> Iterator[tuple[StreamId, bytes]]:
    """Lines that we have not written, such as blank ones, are passed over."""
    for line in lines:
        entry, _, rest = line.rpartition(_FIELD)
        if entry and (cursor := _LINE_END.match(rest)):
            yield (int(cursor[1]), int(cursor[2])), entry + b"}"


def _day(cursor: StreamId) -> str:
    return (iso(cursor[0] / 1000) or "")[:10]


class Archive:
    def __init__(self, store: Store) -> None:
        self._entries = Entries(store)
        prefix = store.config.prefix
        self.folder = store.config.data_dir / ("entries" if prefix == "feedspider" else f"entries-{prefix}")

    def _files(self) -> list[Path]:
        return sorted(self.folder.glob("????-??-??.jsonl"))

    def catch_up(self) -> None:
        """Append what the stream has gained, then let the stream shrink."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with (self.folder / ".lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                cursor = self._mend_end()
                while True:
                    batch = self._entries.after(cursor)
                    for day, rows in groupby(batch, lambda row: _day(row[0])):
                        lines = [text[:-1] + _FIELD + id_text(each).encode() + b'"}\n' for each, text in rows]
                        with (self.folder / f"{day}.jsonl").open("ab") as file:
                            file.write(b"".join(lines))
                            file.flush()
                            os.fsync(file.fileno())
                    cursor = batch[-1][0] if batch else cursor
                    self._entries.trim(f"{socket.gethostname()}:{self.folder}", cursor)
                    if not batch:
                        return
        except OSError as error:
            raise StoreFull(f"cannot archive entries in {self.folder}: {error.strerror}; they stay in Redis") from None

    def _mend_end(self) -> StreamId:
        """Cut off a line that a crash left unfinished, and return the last whole line's id."""
        for path in reversed(self._files()):
            with path.open("r+b") as file:
                start = file.seek(max(path.stat().st_size - _TAIL, 0))
                whole, newline, torn = file.read().rpartition(b"\n")
                if any(_rows([torn])):  # an editor has dropped the last newline
                    file.write(b"\n")
                elif torn:
                    file.truncate(start + len(whole + newline))
            if last := next(_rows(reversed([*whole.split(b"\n"), torn])), None):
                return last[0]
        return (0, 0)

    def read(self, cursor: StreamId) -> Iterator[tuple[StreamId, bytes]]:
        """Every entry after `cursor`, from the files and then from the stream."""
        while True:
            start = cursor
            # The stream is read first, so that whatever leaves it meanwhile is in the files by the time they are read.
            batch = self._entries.after(cursor)
            oldest_kept = self._entries.first_id()
            if oldest_kept is None or oldest_kept > start:
                for cursor, text in self._filed(start):
                    yield cursor, text
            for each, text in batch:
                if each > cursor:
                    cursor = each
                    yield each, text
            if cursor == start:
                return

    def oldest(self) -> StreamId | None:
        return next((cursor for cursor, _ in self.read((0, 0))), None)

    def _filed(self, after: StreamId) -> Iterator[tuple[StreamId, bytes]]:
        for path in self._files():
            if path.stem >= _day(after):
                with path.open("rb") as file:
                    yield from (row for row in _rows(file) if row[0] > after)
