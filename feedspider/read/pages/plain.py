"""Anchors that cannot beat what a site has queued, told by their words alone, so that they need no scoring."""

import re
from functools import lru_cache

from feedspider.read.pages.addresses import has_hint
from feedspider.read.pages.markup import Anchor
from feedspider.read.pages.scoring import best_without_a_lead
from feedspider.read.pages.words import Lead, lead_of
from feedspider.web.tenants import is_language

_WORD = re.compile(r"[a-z]+")
_PLAIN_PATH = re.compile(r"((?:/[\w-]+)*)/[\w-]+(?:/|\.html)?(?<!index\.html)", re.A)  # its group is the folder


def worth_scoring(anchors: list[Anchor], least_worth: int) -> list[Anchor]:
    """`least_worth` is that of the worst link that the site keeps, or 0 if it has room for more."""
    if not least_worth:
        return anchors
    hopeful = []
    crowds: dict[str, int] = {}
    for anchor in anchors:
        if path := _PLAIN_PATH.fullmatch(anchor[0]):
            crowds[path[1]] = crowd = crowds.get(path[1], 0) + 1
            if best_without_a_lead(path[1], crowd) <= least_worth and not _may_have_a_lead(anchor[1]):
                continue
        hopeful.append(anchor)
    return hopeful


def _may_have_a_lead(element: str) -> bool:
    return not element.isascii() or "&" in element or any(map(_is_telling, _WORD.findall(element.lower())))


@lru_cache(maxsize=20_000)
def _is_telling(word: str) -> bool:
    return lead_of(word) > Lead.NONE or has_hint(word) or is_language(word)
