"""Anchors that cannot beat what a site has queued, told by their words alone, so that they need no scoring."""

import re
from functools import lru_cache

from feedspider.read.pages.addresses import has_hint
from feedspider.read.pages.markup import Anchor
from feedspider.read.pages.scoring import best_without_a_lead
from feedspider.read.pages.words import Lead, lead_of
from feedspider.web.tenants import is_language

_WORD = re.compile(r"[a-z]+")
_PLAIN_PATH = re.compile(r"(?:/[\w.-]+)+/?", re.A)


def worth_scoring(anchors: list[Anchor], least_worth: int) -> list[Anchor]:
    """`least_worth` is that of the worst link that the site keeps, or 0 if it has room for more."""
    return [anchor for anchor in anchors if _may_beat(*anchor, least_worth)] if least_worth else anchors


def _may_beat(href: str, element: str, least_worth: int) -> bool:
    if not _PLAIN_PATH.fullmatch(href) or best_without_a_lead(href) > least_worth or not element.isascii():
        return True
    return "&" in element or any(map(_is_telling, _WORD.findall(element.lower())))


@lru_cache(maxsize=20_000)
def _is_telling(word: str) -> bool:
    return lead_of(word) > Lead.NONE or has_hint(word) or is_language(word)
