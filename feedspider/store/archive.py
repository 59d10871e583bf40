"""The daily files of entries. Each line ends with its id in the stream, so the files say how far they have come."""

import fcntl
import os
import socket
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from feedspider.errors import StoreFull
from feedspider.model.rows import iso
from feedspider.store.connection import Store
from feedspider.store.entries import Entries, StreamId, id_text, stream_id

_FIELD = b',"cursor":"'
_TAIL = 1 << 23  # longer than any two lines


def _split(line: bytes) -> tuple[StreamId, bytes]:
    entry, _, cursor = line.rpartition(_FIELD)
    return stream_id(cursor.partition(b'"')[0].decode()), entry + b"}"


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
                if torn:
                    file.truncate(start + len(whole + newline))
            if whole:
                return _split(whole.rpartition(b"\n")[2])[0]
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

    def _filed(self, after: StreamId) -> Iterator[tuple[StreamId, bytes]]:
        for path in self._files():
            if path.stem >= _day(after):
                with path.open("rb") as file:
                    rows = (_split(line) for line in file if line.endswith(b"\n"))
                    yield from (row for row in rows if row[0] > after)
