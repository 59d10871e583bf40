"""Whole records inside an export, so that a catalogue can move to another store."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, Self

import msgspec

from feedspider.errors import WrongCall
from feedspider.model.feeds import Feed
from feedspider.model.groups import Group
from feedspider.read.lists.arguments import is_file
from feedspider.store.groups import GroupTable
from feedspider.store.migration import format1
from feedspider.store.packing import DAMAGE, FORMAT, unpack
from feedspider.web.urls import absolute

_FIELD = b'"record_format":'


class _Line(msgspec.Struct):
    record_format: int
    record: bytes


class CopyFile:
    """Read line by line, since it may hold millions."""

    def __init__(self, file: IO[bytes], name: str, warn: Callable[[str], None]) -> None:
        self._file, self._name, self._warn = file, name, warn
        self.read = self.damaged = 0

    @classmethod
    def open(cls, argument: str, warn: Callable[[str], None]) -> Self | None:
        """None if `argument` is anything else. Nothing is consumed, so it can still be read as a list."""
        path = Path(argument).expanduser() if is_file(argument) else None
        if not path or (argument != "-" and not path.is_file()):
            return None
        try:
            file: Any = sys.stdin.buffer if argument == "-" else path.open("rb", buffering=1 << 20)
        except OSError as error:
            raise WrongCall(f"{argument}: {error.strerror}") from None
        if _FIELD in file.peek(1 << 20).lstrip().partition(b"\n")[0]:
            return cls(file, argument, warn)
        if argument != "-":
            file.close()
        return None

    def feeds(self, groups: GroupTable) -> Iterator[Feed]:
        with self._file:
            for number, text in enumerate(self._file, 1):
                if text.strip() and (feed := self._feed(text.removeprefix(b"\xef\xbb\xbf"), number, groups)):
                    self.read += 1
                    yield feed

    def _feed(self, text: bytes, number: int, groups: GroupTable) -> Feed | None:
        try:
            line = msgspec.json.decode(text, type=_Line)
            if line.record_format > FORMAT:
                raise WrongCall(f"{self._name}, line {number}: it was written by a newer feedspider; upgrade this one")
            feed = unpack(line.record) if line.record_format == FORMAT else format1.feed_from(line.record, groups.now)
            if all(map(absolute, (feed.url, *feed.aliases))):
                if unknown := [name for name in feed.groups if name not in groups.now.bits]:
                    groups.add(map(Group, unknown))  # its rule comes when its spider runs
                return feed
        except DAMAGE:
            pass
        self.damaged += 1
        self._warn(f"{self._name}, line {number}: the record is damaged; skipped")
        return None
