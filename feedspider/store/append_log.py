"""Redis's append-only log on disk: a manifest, a base file, and the files of the changes since."""

import os
import shutil
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from feedspider.errors import FeedspiderError
from feedspider.terminal import plural, say

_FOLDER, _MANIFEST, _SNAPSHOT = "appendonlydir", "appendonly.aof.manifest", "appendonly.aof.1.base.rdb"
_BLOCK = 1 << 16
_COPY_TRIES = 5


def _parts(server_dir: Path) -> dict[str, str]:
    """The names of the files that Redis would load, in order, each with its line of the manifest."""
    parts = {}
    for line in (server_dir / _FOLDER / _MANIFEST).read_text(errors="replace").splitlines(keepends=True):
        words = line.split()
        fields = dict(zip(words[::2], words[1::2], strict=False))
        if "file" in fields and fields.get("type") in ("b", "i"):
            parts[fields["file"]] = line
    return parts


def repair_zero_tail(server_dir: Path) -> None:
    """After a power cut a file can be longer than what reached the disk. Redis mends a short end, but not zeros."""
    with suppress(FileNotFoundError):
        for name in list(_parts(server_dir))[-1:]:
            if name.endswith(".aof"):
                _cut_zeros(server_dir / _FOLDER / name, server_dir / f"damaged-{time.time_ns()}-{name}")


def _cut_zeros(path: Path, kept: Path) -> None:
    with path.open("r+b") as file:
        size, end = path.stat().st_size, _end_of_data(file)
        if end == size:
            return
        shutil.copyfile(path, kept)
        with kept.open("rb") as copied:
            os.fsync(copied.fileno())
        file.truncate(end)
    say(
        f"The embedded Redis's file ended in zeros, as after a power cut: {plural(size - end, 'byte')} cut off. "
        f"The file as it was is kept as {kept}"
    )


def _end_of_data(file: BinaryIO) -> int:
    end = size = file.seek(0, os.SEEK_END)
    while end:
        start = file.seek(max(end - _BLOCK, 0))
        if data := file.read(end - start).rstrip(b"\0"):
            # Redis takes a command that is cut off just after its "*" for a corrupt one.
            return size if start + len(data) == size else start + len(data.removesuffix(b"*"))
        end = start
    return 0


def copy(server_dir: Path, target_dir: Path) -> None:
    """Safe while the server runs: it only appends to its files, and those that a rewrite deletes stay open here."""
    (target := target_dir / _FOLDER).mkdir(parents=True)
    for _ in range(_COPY_TRIES):
        with suppress(FileNotFoundError), ExitStack() as stack:
            parts = _parts(server_dir)
            files = {name: stack.enter_context((server_dir / _FOLDER / name).open("rb")) for name in parts}
            for name, file in files.items():
                with (target / name).open("wb") as copied:
                    shutil.copyfileobj(file, copied)
            (target / _MANIFEST).write_text("".join(parts.values()))
            return
    raise FeedspiderError(f"the files of the embedded Redis are missing from {server_dir / _FOLDER}")


def begin_from_snapshot(target_dir: Path) -> Path:
    """Returns where the snapshot belongs. A server with `appendonly yes` would pass over a plain dump.rdb."""
    (target := target_dir / _FOLDER).mkdir(parents=True)
    (target / _MANIFEST).write_text(f"file {_SNAPSHOT} seq 1 type b\n")
    return target / _SNAPSHOT
