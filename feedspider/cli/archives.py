"""Reading each kind of argument that `import` takes."""

import io
import shutil
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from xxhash import xxh3_64_hexdigest

from feedspider.actions.importing import Importer, Read
from feedspider.errors import FeedspiderError
from feedspider.model.groups import Names
from feedspider.output.bar import Bar
from feedspider.read.archives.parts import ZIP, Part, Slice, parts_of
from feedspider.read.archives.warc import Damaged
from feedspider.store.connection import Store
from feedspider.terminal import plural, say

_FINGERPRINT_BYTES = 100_000


def is_address(argument: str) -> bool:
    return argument.lower().startswith(("http://", "https://"))


def counted(counts: Counter[str]) -> str:
    kinds = {"pages": "page", "candidates": "candidate", "archived": "captured feed"}
    return ", ".join(plural(counts[key], noun) for key, noun in kinds.items())


class Archives:
    def __init__(self, store: Store, groups: Names, processes: int) -> None:
        self._store, self._groups, self._processes = store, groups, processes
        self.counts, self.has_failed = Counter[str](), False

    def read(self, argument: str) -> None:
        name = "standard input" if argument == "-" else argument.partition("?")[0].rpartition("/")[2] or "download"
        try:
            if argument == "-":
                self._read_stream(name, sys.stdin.buffer)
            elif is_address(argument):
                from feedspider.net.streams import opened  # slow to import

                with opened(argument, self._store.config) as stream:
                    self._read_stream(name, stream)
            else:
                self._read_path(name, Path(argument).expanduser())
        except (Damaged, OSError) as error:
            self._report(f"{name}: {getattr(error, 'strerror', None) or error}")
        except FeedspiderError as error:
            if type(error) is not FeedspiderError:  # the store's
                raise
            self._report(str(error))

    def _report(self, fault: str) -> None:
        say(fault)
        self.has_failed = True

    def _importer(self, name: str, opening: bytes, size: int = 0) -> Importer:
        fingerprint = xxh3_64_hexdigest(opening + f"{size} {sorted(self._groups)}".encode())
        importer = Importer(self._store, name, fingerprint, self._groups)
        if importer.progress.has_begun():
            say(f"{name}: going on from where an earlier import stopped.")
        return importer

    def _read_path(self, name: str, path: Path) -> None:
        with path.open("rb") as file:
            if not path.is_file():  # a pipe
                return self._read_stream(name, file)
            importer = self._importer(name, file.read(_FINGERPRINT_BYTES), path.stat().st_size)
        parts = parts_of(path)
        bar = Bar(name, sum(part.size for part in parts), self._store.config.progress_seconds)
        return self._gather(name, importer, bar, importer.read_file(path, parts, self._processes))

    def _read_stream(self, name: str, stream: IO[bytes]) -> None:
        whole = io.BufferedReader(counting := Slice(stream), _FINGERPRINT_BYTES)
        opening = whole.peek(_FINGERPRINT_BYTES)
        if opening.startswith(ZIP):  # it is read from its end
            with NamedTemporaryFile() as copy:
                shutil.copyfileobj(whole, copy)
                copy.flush()
                return self._read_path(name, Path(copy.name))
        if not opening:
            raise Damaged("it is empty")
        importer, bar = self._importer(name, opening), Bar(name, 0, self._store.config.progress_seconds)
        importer.on_progress = lambda counts: bar.show(counting.position, counted(self.counts + counts))
        return self._gather(name, importer, bar, [importer.read(Part(0, 0), [whole])])

    def _gather(self, name: str, importer: Importer, bar: Bar, reads: Iterable[Read]) -> None:
        done, is_whole = 0, True
        importer.on_progress = lambda counts: bar.show(done, counted(self.counts + counts))
        for read in reads:
            self.counts, done = self.counts + read.counts, done + read.part.size
            bar.show(done, counted(self.counts))
            if read.fault:
                is_whole = False
                self._report(f"{name}: {read.fault}")
        if is_whole or done:  # a stream that broke may come whole the next time
            importer.progress.forget()
