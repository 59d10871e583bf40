"""Read one archive into the store, noting how far it has come."""

import multiprocessing
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from feedspider.actions.captures import Intake
from feedspider.model.groups import Names
from feedspider.read.archives.parts import Part, streams_in
from feedspider.read.archives.warc import Damaged, NoArchive, captures_in
from feedspider.store.connection import Store
from feedspider.store.imports import DONE, ImportProgress

_NOTE_SECONDS = 0.5


class Read(NamedTuple):
    part: Part
    counts: Counter[str]
    fault: str = ""


class Importer:
    def __init__(self, store: Store, name: str, fingerprint: str, groups: Names) -> None:
        self._store, self._intake = store, Intake(store, name, groups)
        self.progress = ImportProgress(store, fingerprint)
        self.on_progress: Callable[[Counter[str]], None] = lambda _: None  # of the part that is being read

    def read_file(self, path: Path, parts: list[Part], processes: int) -> Iterator[Read]:
        if processes == 1 or len(parts) == 1:
            yield from (self.read(part, streams_in(path, part)) for part in parts)
            return
        self._store.close()  # each process makes a connection of its own
        with multiprocessing.get_context("fork").Pool(processes, _begin_child, (self, path)) as pool:
            yield from pool.imap_unordered(_read_in_child, parts)

    def read(self, part: Part, streams: Iterable[IO[bytes]]) -> Read:
        self._intake.counts, self._last_url, fault = Counter(), "", ""
        try:
            for number, stream in enumerate(streams):
                self._read_stream(f"{part.start} {number}", stream)
        except NoArchive as error:
            fault = str(error)
        except Damaged as error:
            fault = f"{error}, {self._where(part)}; all before that is kept"
        self._intake.flush()
        return Read(part, self._intake.counts, fault)

    def _where(self, part: Part) -> str:
        place = f"in {part.member}" if part.member else f"beyond byte {part.start:,}" if part.start else ""
        return (
            " ".join(filter(None, (place, self._last_url and f"after the record of {self._last_url}")))
            or "near its start"
        )

    def _read_stream(self, name: str, stream: IO[bytes]) -> None:
        after, noted = self.progress.offset(name), time.monotonic()
        if after == DONE:
            return
        for capture in captures_in(stream, after):
            self._intake.take(capture)
            self._last_url = capture.reply.url
            if time.monotonic() - noted > _NOTE_SECONDS:
                self._note(name, capture.offset)
                self.on_progress(self._intake.counts)
                noted = time.monotonic()
        self._note(name, DONE)

    def _note(self, name: str, offset: int) -> None:
        self._intake.flush()  # first, so that a crash loses nothing
        self.progress.note(name, offset)


_in_child: list[tuple[Importer, Path]] = []


def _begin_child(importer: Importer, path: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    importer.on_progress = lambda _: None
    _in_child.append((importer, path))


def _read_in_child(part: Part) -> Read:
    importer, path = _in_child[0]
    return importer.read(part, streams_in(path, part))
