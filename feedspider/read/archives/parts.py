"""An archive as parts that can be read apart: by several processes, and by a run that goes on from another."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from feedspider.read.archives.warc import Damaged, NoArchive
from feedspider.read.sniff import GZIP

ZIP = b"PK\x03\x04"
MAX_ZIP_DEPTH, MAX_ZIP_MEMBERS, MAX_ZIP_GROWTH = 3, 10_000, 20
_PART_BYTES, _WINDOW = 2_000_000, 200_000
_MEMBER_START = GZIP + b"\x08"
_WARC, _WACZ = (".warc", ".warc.gz"), (".wacz", ".zip")


class Part(NamedTuple):
    """A run of records, or a member of a ZIP."""

    start: int
    size: int
    member: str = ""


class Slice(io.RawIOBase):
    """So many bytes of a stream, or all, with a count of those that have been read."""

    def __init__(self, stream: IO[bytes], size: int = 2**62) -> None:
        self._stream, self._size, self.position = stream, size, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._stream.read(min(len(buffer), self._size - self.position))
        buffer[: len(piece)] = piece
        self.position += len(piece)
        return len(piece)


def parts_of(path: Path) -> list[Part]:
    size = path.stat().st_size
    with path.open("rb") as file:
        opening = file.read(4)
        if opening == ZIP:
            return [Part(each.header_offset, each.compress_size, each.filename) for each in _members(_zip(file))]
        marks = range(_PART_BYTES, size, _PART_BYTES) if opening.startswith(GZIP) else ()
        starts = [0, *filter(None, (_record_after(file, mark) for mark in marks))]
    return [Part(start, end - start) for start, end in zip(starts, [*starts[1:], size], strict=True)]


def _record_after(file: IO[bytes], offset: int) -> int:
    """Each record is a gzip member of its own. 0 if none starts nearby."""
    file.seek(offset)
    window, at = file.read(_WINDOW), -1
    while (at := window.find(_MEMBER_START, at + 1)) >= 0:
        try:
            if zlib.decompressobj(31).decompress(window[at : at + 2000], 7) == b"WARC/1.":
                return offset + at
        except zlib.error:
            continue
    return 0


def streams_in(path: Path, part: Part) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        if part.member:
            archive = _zip(file)
            yield from _streams_of(archive, archive.getinfo(part.member), depth=1)
        else:
            file.seek(part.start)
            yield io.BufferedReader(Slice(file, part.size), 1 << 17)


def _zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        raise Damaged("it is a ZIP that is cut short or damaged, and has lost its table of contents") from None


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = [each for each in archive.infolist() if each.filename.lower().endswith(_WARC + _WACZ)]
    if not members:
        raise NoArchive("it is a ZIP with no WARC file in it")
    if len(members) > MAX_ZIP_MEMBERS:
        raise NoArchive(f"it holds over {MAX_ZIP_MEMBERS:,} archives")
    return members


def _streams_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int) -> Iterator[IO[bytes]]:
    is_nested = member.filename.lower().endswith(_WACZ)
    if is_nested and depth >= MAX_ZIP_DEPTH:
        raise Damaged(f"it has ZIPs within ZIPs more than {MAX_ZIP_DEPTH} deep")
    if is_nested and member.file_size > MAX_ZIP_GROWTH * member.compress_size:
        raise Damaged(f"{member.filename} unpacks to over {MAX_ZIP_GROWTH} times its size")
    try:
        with archive.open(member) as stream:
            yield from _streams_of_nested(stream, depth) if is_nested else [stream]
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
        raise Damaged(f"{member.filename} cannot be unpacked ({error})") from None


def _streams_of_nested(stream: IO[bytes], depth: int) -> Iterator[IO[bytes]]:
    with TemporaryFile() as copy:  # a ZIP is read from its end
        shutil.copyfileobj(stream, copy)
        archive = _zip(copy)
        for member in _members(archive):
            yield from _streams_of(archive, member, depth + 1)
