"""The values of entries and feeds that are written alike in XML and in JSON."""

import string
from collections.abc import Iterable
from urllib.parse import quote

from feedspider.model.entries import MAX_NAMES, MAX_TITLE, Enclosure
from feedspider.web.html import plain_line
from feedspider.web.text import tidy
from feedspider.web.urls import absolute


def address(href: str, base: str) -> str:
    href = href.strip()
    return (absolute(href, base) or "") if href else ""


def entry_link(href: str, base: str) -> str:
    """With its fragment, which may be all that tells one entry of a page from the next."""
    url, fragment = address(href, base), href.partition("#")[2].strip()
    return f"{url}#{quote(tidy(fragment[:200]), safe=string.punctuation)}" if url and fragment else url


def names(texts: Iterable[str]) -> tuple[str, ...]:
    lines = (plain_line(text[:MAX_TITLE]) for text in texts)
    return tuple(dict.fromkeys(filter(None, lines)))[:MAX_NAMES]


def enclosures(found: Iterable[tuple[str, str, str]], base: str) -> tuple[Enclosure, ...]:
    """From the address, the media type and the length of each."""
    by_url: dict[str, Enclosure] = {}
    for href, media_type, length in found:
        if len(by_url) < MAX_NAMES and (url := address(href, base)):
            size = int(length) if length.strip().isdecimal() and len(length) < 16 else None
            by_url.setdefault(url, Enclosure(url, tidy(media_type[:100]).lower(), size))
    return tuple(by_url.values())
