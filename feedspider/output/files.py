"""Write rows to a file, all at once or not at all."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from feedspider.errors import FeedspiderError, WrongCall
from feedspider.model.rows import Row
from feedspider.output.formats import FORMATS, Format
from feedspider.queries.ordering import key_of, sorted_texts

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
    """By folder, then by address. Returns how many were written."""
    written = 0

    def counted(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        nonlocal written
        for line in lines:
            written += 1
            yield line

    file.writelines(
        form.document(counted(sorted_texts((form.folder(row), key_of(row), form.line(row)) for row in rows)))
    )
    return written
