"""Make a candidate of an address that a page has."""

import re

from feedspider.model.finds import Candidate, Way
from feedspider.read.pages import scoring
from feedspider.web.places import place_of
from feedspider.web.urls import split, without_noise

_NUMBER = re.compile(r"\d+")
_NOT_FEED_ENDING = re.compile(r"\.s?html?$")


def candidate_at(written: str, way: Way) -> Candidate:
    """`written` is absolute. What looks like a session id may be the feed's own parameter, so that form is kept too."""
    url = without_noise(written)
    return Candidate(url, way, as_written=written if written != url else "")


def long_shot_at(written: str, way: Way, says_feed: bool = False) -> Candidate:
    """For an address that does not look like a feed's."""
    candidate = candidate_at(written, way)
    return candidate._replace(family=_family(candidate.url), says_feed=says_feed)


def _family(url: str) -> str:
    address, _, query = url.partition("?")
    if query:
        return address
    folder = address.rstrip("/").rpartition("/")[0]
    return _NUMBER.sub("0", folder)


def is_plausible(url: str) -> bool:
    """Whether nothing in the address speaks against a feed."""
    path = split(url)[1]
    return not (path == "/" or scoring.is_media(path) or _NOT_FEED_ENDING.search(path) or place_of(url).skipped)
