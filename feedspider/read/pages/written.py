"""Addresses that a page writes as text, with no link."""

import re

import frostwork

from feedspider.model.finds import Candidate, Way
from feedspider.read.pages.addresses import Look, look_of, unwrap_as_written
from feedspider.read.pages.candidates import candidate_at, is_plausible, long_shot_at
from feedspider.read.pages.markup import MAX_LINKS, Markup, positions_of
from feedspider.web.urls import absolute, without_noise

# Not "body ...": the search for an ancestor is slow on a deeply nested page.
_TEXT = frostwork.Page().field_all("texts", ":not(script):not(style):not(title)::text")
_ADDRESS = re.compile(r"(?:https?|feed)://[^\s<>\"'“”‘’«»（）、。]{4,500}")
# An address with a word for feeds in it, which starts a run of text or follows a space or a bracket.
_HINT = re.compile(rb"https?://[^\s<>\"'(]{0,300}?(?i:rss|feed|atom|\.xml|\.rdf)[^\s<>]{0,300}")
_BEFORE_AN_ADDRESS = (b">", b"(", b" ", b"\n", b"\t")


def written_hints(page: Markup) -> list[bytes]:
    """Quick signs of a feed's address in the text. A page with none is spared the pass that reads its text."""
    starts = (at for before in _BEFORE_AN_ADDRESS for at in positions_of(before + b"http", page.body))
    return [hint[0] for at in starts if (hint := _HINT.match(page.body, at + 1))]


def written_feeds(page: Markup, listing: bool) -> list[Candidate]:
    """On a listing any address may be a feed's. Elsewhere it must look like one."""
    texts = [text for text in page.select(_TEXT)["texts"] if "://" in text]
    addresses = _ADDRESS.findall(" ".join(texts))[:MAX_LINKS]
    candidates = (_candidate(address.rstrip(".,;:!?)]"), listing) for address in addresses)
    return list(filter(None, candidates))


def _candidate(address: str, listing: bool) -> Candidate | None:
    written = unwrap_as_written(address) or absolute(address)
    if not written:
        return None
    url = without_noise(written)
    look = look_of(url)
    if look is Look.FEED or (listing and look is Look.DATA):
        return candidate_at(written, Way.TEXT)
    if listing and look is not Look.NEVER and is_plausible(url):
        return long_shot_at(written, Way.TEXT)
    return None
