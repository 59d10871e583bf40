"""Recognising the entries that a store of format 1 remembered. It kept one short key for each, and no marks."""

from collections import Counter
from collections.abc import Sequence

from feedspider.decide.identity import bare, hashed
from feedspider.model.entries import Entry
from feedspider.web.urls import without_noise


def unmarked_keys(entries: Sequence[Entry]) -> list[bytes]:
    """Made from its id, else its link, else its content, as they were read then."""
    links = [_link_as_read_then(entry) for entry in entries]
    names = [bare(entry.id or link) for entry, link in zip(entries, links, strict=True)]
    uses = Counter(names)
    return [
        hashed(name)
        if name and uses[name] == 1 and (entry.id or len(entries) > 1)
        else hashed(name, link, entry.title or entry.summary[:100], entry.published)
        for name, link, entry in zip(names, links, entries, strict=True)
    ]


def _link_as_read_then(entry: Entry) -> str:
    if not entry.url or any(entry.url == each.url for each in entry.enclosures):
        return ""
    url, mark, fragment = entry.url.partition("#")
    return without_noise(url) + mark + fragment
