"""The daily files of entries. Each line ends with its id in the stream, so the files say how far they have come."""

import fcntl
import os
import re
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

from feedspider.errors import StoreFull
from feedspider.model.rows import iso
from feedspider.store.connection import Store
from feedspider.store.entries import Entries, StreamId, id_text, stream_id

_FIELD = b',"cursor":"'
_LINE_END = re.compile(rb'(\d+)-(\d+)"}')
_TAIL = 1 << 23  # longer than any two lines
_CURSOR_FILE = ".cursor"


def _rows(lines: Iterable[bytes]) -> Iterator[tuple[StreamId, bytes]]:
    """Lines that we have not written, such as blank ones, are passed over."""
    for line in lines:
        entry, _, rest = line.rpartition(_FIELD)
        if entry and (cursor := _LINE_END.match(rest)):
            yield (int(cursor[1]), int(cursor[2])), entry + b"}"


def _day(cursor: StreamId) -> str:
    return (iso(cursor[0] / 1000) or "")[:10]


def _write(path: Path, mode: str, data: bytes) -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


class Archive:
    def __init__(self, store: Store) -> None:
        self._entries, self._keep = Entries(store), store.config.archive_keep
        prefix = store.config.prefix
        self.folder = store.config.data_dir / ("entries" if prefix == "feedspider" else f"entries-{prefix}")

    def _files(self) -> list[Path]:
        return sorted(self.folder.glob("????-??-??.jsonl"))

    @contextmanager
    def locked(self, wait: bool = True) -> Iterator[None]:
        """Meanwhile no other process changes the files, and the stream keeps what they lack."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / ".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            yield

    def catch_up(self) -> None:
        """Append what the stream has gained, then let the stream shrink, and drop the files that are past keeping."""
        try:
            # A backup can hold the lock for minutes, and polling must not wait for it.
            with suppress(BlockingIOError), self.locked(wait=False):
                self._drop_old_files(self._append_after(self._mend_end()))
        except OSError as error:
            raise StoreFull(f"cannot archive entries in {self.folder}: {error.strerror}; they stay in Redis") from None

    def _append_after(self, cursor: StreamId) -> StreamId:
        while True:
            batch = self._entries.after(cursor)
            for day, rows in groupby(batch, lambda row: _day(row[0])):
                lines = [text[:-1] + _FIELD + id_text(each).encode() + b'"}\n' for each, text in rows]
                _write(self.folder / f"{day}.jsonl", "ab", b"".join(lines))
            cursor = batch[-1][0] if batch else cursor
            self._entries.trim(f"{socket.gethostname()}:{self.folder}", cursor)
            if not batch:
                return cursor

    def _drop_old_files(self, cursor: StreamId) -> None:
        if not self._keep:
            return
        first_day = _day((int(max(time.time() - self._keep, 1) * 1000), 0))
        if old := [path for path in self._files() if path.stem < first_day]:
            # With no file left to say how far we have come, the stream's old entries would be written again.
            _write(draft := self.folder / f"{_CURSOR_FILE}.tmp", "wb", id_text(cursor).encode())
            draft.replace(self.folder / _CURSOR_FILE)
            for path in old:
                path.unlink()

    def _noted_cursor(self) -> StreamId:
        try:
            return stream_id((self.folder / _CURSOR_FILE).read_text())
        except (FileNotFoundError, ValueError):
            return (0, 0)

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
        return self._noted_cursor()

    def read(self, cursor: StreamId) -> Iterator[tuple[StreamId, bytes]]:
        """Every entry after `cursor`, from the files and then from the stream."""
        while True:
            start = cursor
            # The stream is read first, so that whatever leaves it meanwhile is in the files by the time they are read.
            batch = self._entries.after(cursor)
            oldest_kept = self._entries.first_id()
            if oldest_kept is None or oldest_kept > start:
                # The stream may reach further back than the files that are kept, so it goes on from where it can.
                for cursor, text in self._filed(start, before=batch[0][0] if batch else None):
                    yield cursor, text
            for each, text in batch:
                if each > cursor:
                    cursor = each
                    yield each, text
            if cursor == start:
                return

    def oldest(self) -> StreamId | None:
        return next((cursor for cursor, _ in self.read((0, 0))), None)

    def _filed(self, after: StreamId, before: StreamId | None) -> Iterator[tuple[StreamId, bytes]]:
        for path in self._files():
            if path.stem < _day(after):
                continue
            with suppress(FileNotFoundError), path.open("rb") as file:  # a poller may have just dropped it
                for row in _rows(file):
                    if before and row[0] >= before:
                        return
                    if row[0] > after:
                        yield row
