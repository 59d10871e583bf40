"""A copy of the store and of this machine's archive that agree, laid out as a data folder."""

import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import BinaryIO

from feedspider.errors import FeedspiderError, StoreDown, WrongCall
from feedspider.store import append_log
from feedspider.store.archive import Archive
from feedspider.store.connection import Store

_BLOCK = 1 << 20
_FLUSH_SECONDS = 30


def back_up(store: Store, target: Path) -> None:
    """`target` appears whole or not at all."""
    archive = Archive(store)
    if os.path.lexists(target):
        raise WrongCall(f"{target} exists; name a new folder")
    if target.resolve().is_relative_to(archive.folder.resolve()):
        raise WrongCall(f"{target} is inside the archive; name a folder elsewhere")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as scratch:
            (draft := Path(scratch, "backup")).mkdir(mode=0o700)
            # An archive that ran ahead of the copy of the store would get its last entries again after a restore.
            with archive.locked():
                (_copy_log if store.is_embedded else _fetch_snapshot)(store, draft / "redis")
                shutil.copytree(archive.folder, draft / archive.folder.name)
            _sync(draft)
            draft.rename(target)
    except OSError as error:
        raise FeedspiderError(f"cannot back up to {target}: {error.strerror or error}") from None


def _copy_log(store: Store, target_dir: Path) -> None:
    # On a slow disk Redis holds back its writes for a moment, and the archive may have those entries already.
    deadline = time.monotonic() + _FLUSH_SECONDS
    while store.info().get("aof_buffer_length", "0") != "0":
        if time.monotonic() > deadline:
            raise StoreDown(f"{store.where} is behind with writing to its disk")
        time.sleep(0.02)
    append_log.copy(store.config.data_dir / "redis", target_dir)


def _fetch_snapshot(store: Store, target_dir: Path) -> None:
    """As a new replica would."""
    with store.raw_reply("SYNC") as reply, append_log.begin_from_snapshot(target_dir).open("wb") as file:
        left = _snapshot_size(store, reply)
        while left:
            if not (block := reply.read(min(left, _BLOCK))):
                raise StoreDown(f"{store.where} hung up during the backup")
            left -= file.write(block)


def _snapshot_size(store: Store, reply: BinaryIO) -> int:
    while (line := reply.readline()) == b"\n":  # one a second, while the snapshot is made
        pass
    if line.startswith(b"$") and line[1:].strip().isdigit():
        return int(line[1:])
    cause = line[1:].decode(errors="replace").strip() or "it hung up"
    raise FeedspiderError(f"{store.where} gave no snapshot, for which a backup needs the command SYNC: {cause}")


def _sync(folder: Path) -> None:
    for path in (*folder.rglob("*"), folder):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
