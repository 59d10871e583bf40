"""Write rows in a stable order, in bounded memory, and to a file all at once or not at all."""

import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TextIO

from feedspider.errors import FeedspiderError, WrongCall
from feedspider.output.formats import FORMATS, Format, Row

_SUFFIXES = {".xml": "opml", ".ndjson": "jsonl", ".jl": "jsonl", **{f".{name}": name for name in FORMATS}}


def format_name(chosen: str | None, output: str | None, default: str) -> str:
    if chosen or not output or output == "-":
        return chosen or default
    if not (name := _SUFFIXES.get(Path(output).suffix.lower())):
        raise WrongCall(f"the name {output} does not tell the format; add --format with one of {', '.join(FORMATS)}")
    return name


@contextmanager
def replacing(output: str | None) -> Iterator[TextIO]:
    """Standard output if there is no file."""
    if not output or output == "-":
        yield sys.stdout
        sys.stdout.flush()
        return
    path = Path(output).expanduser()
    is_device = path.exists() and not path.is_file()
    path = path if is_device else path.resolve()
    draft = path if is_device else path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            if not is_device and path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
            file.flush()
            if not is_device:
                os.fsync(file.fileno())
                draft.replace(path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FeedspiderError(f"cannot write {output}: {error.strerror}") from None
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)


def write_sorted(rows: Iterable[Row], form: Format, file: TextIO) -> int:
    """By folder, then by address without its scheme and www. A row that comes twice is written once."""
    written = 0

    def key(row: Row) -> str:
        address = row.get("url") or row["site"]
        tie = row.get("id") or row["organization"] + row["detail"]
        return f"{address.partition('://')[2].removeprefix('www.') or address} {tie}"

    def distinct(ordered: Iterable[tuple[str, str, str]]) -> Iterator[tuple[str, str]]:
        nonlocal written
        previous = None
        for folder, this, line in ordered:
            if this != previous:
                written, previous = written + 1, this
                yield folder, line

    try:
        with closing(sqlite3.connect("")) as spool:  # a temporary database, which spills to disk
            spool.executescript("PRAGMA journal_mode=OFF; PRAGMA cache_size=-20000; CREATE TABLE t (folder, key, line)")
            spool.executemany("INSERT INTO t VALUES (?, ?, ?)", ((form.folder(r), key(r), form.line(r)) for r in rows))
            file.writelines(form.document(distinct(spool.execute("SELECT * FROM t ORDER BY folder, key"))))
    except sqlite3.OperationalError as error:
        raise FeedspiderError(f"cannot sort the list in the temporary folder: {error}") from None
    return written
