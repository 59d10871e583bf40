"""One address of a list, and how to tell an address from other text."""

import re
from typing import NamedTuple

from feedspider.discovery.addresses import unwrap
from feedspider.web.urls import normalise

_BARE = re.compile(
    r"(?:(?:[\w-]{1,63}\.){1,20}(?:[^\W\d_]{2,24}|xn--[\w-]+)\.?|\d+(?:\.\d+){3}|localhost)(?::\d+)?(?:[/?#]\S*)?"
)
_SCHEME = re.compile(r"(?:https?|feeds?|itpc|pcast):/{0,2}", re.I)
_MISTYPED_SCHEME = re.compile(r"^h?t+p(s?)[:;]?//", re.I)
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
    text = text.strip(_WRAPPING).rstrip(",;").removeprefix("*.").removeprefix("//")
    text = _MISTYPED_SCHEME.sub(r"http\1://", text)
    if scheme := _SCHEME.match(text):
        rest = text[scheme.end() :].lstrip()
        url = None if " " in rest.partition("/")[0] else unwrap(text) or normalise(scheme[0] + rest)
        return Row(url, False) if url else None
    url = normalise("https://" + text) if _BARE.fullmatch(text) else None
    return Row(url, True) if url else None


def addresses(cell: str) -> list[Row]:
    """A cell may hold several, if it holds nothing else."""
    parts = re.split(r"[,;|]?\s+|[,;|](?=https?://|www\.)", cell.strip())
    several = [address(part) for part in parts] if len(parts) > 1 else [None]
    return [row for row in (several if all(several) else [address(cell)]) if row]
