"""Header lines, written for a request and read from an answer."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.A)

_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]+")
_FRAMING = ("content-length", "transfer-encoding")  # these follow from the body, whatever the caller says
# Joined, these would mean nothing, and a joined validator would never match.
_SINGLE = frozenset({"content-length", "etag", "last-modified", "location", "retry-after"})


class Head(NamedTuple):
    fields: dict[str, str]  # names in lower case, values as Latin-1
    cookies: list[str]


def request_lines(defaults: Mapping[str, bytes], headers: Mapping[str, str]) -> list[bytes]:
    """`defaults` has whole lines by their names in lower case. An empty value leaves the header out."""
    lines = dict(defaults)
    for name, value in headers.items():
        if name.lower() not in _FRAMING:
            lines[name.lower()] = request_line(name, value)
    return list(lines.values())


def request_line(name: str, value: str) -> bytes:
    if not TOKEN.fullmatch(name):
        raise ValueError(f"not a header name: {name!r}")
    line = f"{name}: {_CONTROLS.sub(' ', value)}".rstrip(" \t")
    try:
        return line.encode("latin-1")
    except UnicodeEncodeError:
        return line.encode(errors="replace")


def read_head(lines: Iterable[bytes]) -> Head:
    """The headers of the last answer in `lines`, which are already unfolded and have their line ends."""
    fields: dict[str, str] = {}
    cookies: list[str] = []
    # What comes before the last status line is an interim answer, or the proxy's.
    last = b"".join(lines).decode("latin-1").rpartition("\nHTTP/")[2]
    for line in last.split("\n")[1:]:
        name, colon, value = line.partition(":")
        if not colon:
            continue
        name, value = name.lower(), value.strip(" \t\r")
        if name == "set-cookie":
            cookies.append(value)
        elif name not in fields:
            fields[name] = value
        elif name not in _SINGLE:
            fields[name] += ", " + value
    return Head(fields, cookies)
