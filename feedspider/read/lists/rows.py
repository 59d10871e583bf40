"""One address of a list, and how to tell an address from other text."""

import re
from typing import NamedTuple

from feedspider.read.pages.addresses import unwrap_as_written
from feedspider.web.urls import absolute

_BARE = re.compile(
    r"(?:(?:[\w-]{1,63}\.){1,20}(?:[^\W\d_]{2,24}|xn--[\w-]+)\.?|\d+(?:\.\d+){3}|localhost)(?::\d+)?(?:[/?#]\S*)?"
)
_SCHEME = re.compile(r"(https?|feeds?|itpc|pcast):/{0,2}", re.I)
_MISTYPED_SCHEME = re.compile(r"^h?t+p(s?)[:;]?//", re.I)
_BETWEEN_ADDRESSES = re.compile(r"[,;|]?\s+|[,;|](?=https?://|www\.)")
_WRAPPING = "<>\"'`“”‘’«»\u200b\ufeff \t\r\n\xa0"


class Row(NamedTuple):
    url: str
    bare: bool  # it was written without a scheme
    name: str = ""
    where: str = ""  # the file and the line


class BadRow(NamedTuple):
    cell: str
    name: str
    where: str


def address(text: str) -> Row | None:
    """The query stays as the user wrote it: what looks like a session id may be what chooses the feed."""
    text = text.strip(_WRAPPING).rstrip(",;").removeprefix("*.").removeprefix("//")
    text = _MISTYPED_SCHEME.sub(r"http\1://", text)
    if scheme := _SCHEME.match(text):
        url = _with_scheme(scheme[1].lower(), text[scheme.end() :].lstrip())
    else:
        url = absolute("https://" + text) if _BARE.fullmatch(text) else None
    return Row(url, bare=not scheme) if url else None


def _with_scheme(scheme: str, rest: str) -> str | None:
    if " " in rest.partition("/")[0]:
        return None
    if scheme not in ("http", "https") and rest.lower().startswith(("http:", "https:")):  # feed:https://...
        return absolute(rest)
    url = ("https://" if scheme in ("https", "feeds") else "http://") + rest
    return unwrap_as_written(url) or absolute(url)


def addresses(cell: str) -> list[Row]:
    """A cell may hold several, if it holds nothing else."""
    parts = _BETWEEN_ADDRESSES.split(cell.strip())
    if len(parts) > 1:
        several = [row for part in parts if (row := address(part))]
        if len(several) == len(parts):
            return several
    row = address(cell)
    return [row] if row else []


def has_address(cells: list[str]) -> bool:
    return any(map(addresses, cells))


def without_password(text: str) -> str:
    return re.sub(r"//[^/]*@", "//...@", text)
