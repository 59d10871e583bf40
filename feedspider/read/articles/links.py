"""A page's links, grouped by where they stand in its structure."""

from collections import defaultdict
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from feedspider.read.articles.tree import HEADINGS, Element, text_in
from feedspider.read.articles.words import ASIDE_CLASS, MENU_CLASS, NO_ARTICLE_PATH, REMARK_CLASS, STATE_CLASS
from feedspider.web.urls import normalise, split

MAX_LINKS = 5000  # later ones are not read


class Region(IntEnum):
    CONTENT = 0
    ASIDE = 1
    NAMED_MENU = 2  # by a class, which may mislead
    MENU = 3


class Place(NamedTuple):
    """Links that one template wrote have the same place."""

    tags: int  # a hash of the ancestors' tags
    classes: tuple[str, ...]  # of the nearest ones
    region: Region


class Link(NamedTuple):
    element: Element
    url: str
    text: str
    position: int


_REGIONS = {
    "nav": Region.MENU,
    "navigation": Region.MENU,
    "menu": Region.MENU,
    "menubar": Region.MENU,
    "footer": Region.MENU,
    "contentinfo": Region.MENU,
    "aside": Region.ASIDE,
    "complementary": Region.ASIDE,
}


def grouped_links(root: Element, base: str, page_url: str) -> dict[Place, list[Link]]:
    places = _Places(root)
    groups = defaultdict(list)
    for position, anchor in zip(range(MAX_LINKS), root.iter("a"), strict=False):
        href = anchor.get("href", "").strip()
        if not href or href[0] == "#":
            continue
        place = places.of(anchor)
        url = normalise(href, base) if place.region < Region.MENU else None
        if url and url != page_url and _may_be_article(url):
            groups[place].append(Link(anchor, url, text_in(anchor, 500), position))
    return groups


def _may_be_article(url: str) -> bool:
    path = split(url)[1]
    return path != "/" and not NO_ARTICLE_PATH.search(path)


class _Places:
    def __init__(self, root: Element) -> None:
        self._known = {root: Place(0, (), Region.CONTENT)}
        # What wraps the content is no menu, whatever its class says.
        cores = (root.find(path) for path in ("body", ".//main", ".//h1"))
        self._wrappers = {each for core in cores if core is not None for each in (core, *core.iterancestors())}

    def of(self, element: Element) -> Place:
        unknown = []
        while element not in self._known:
            unknown.append(element)
            element = element.getparent()
        place = self._known[element]
        for inner in reversed(unknown):
            place = self._known[inner] = self._within(place, inner)
        return place

    def _within(self, outer: Place, element: Element) -> Place:
        if outer.region is Region.MENU:
            return outer
        tag = element.tag
        name, named_region = _meaning(element.get("class", "")[:300], element.get("id", "")[:100])
        region: Region = outer.region
        if tag != "a" and element not in self._wrappers:
            region = max(region, named_region, _REGIONS.get(element.get("role") or tag, Region.CONTENT))
        return Place(hash((outer.tags, "h" if tag in HEADINGS else tag)), (*outer.classes[-2:], name), region)


@lru_cache(maxsize=4000)
def _meaning(classes: str, identifier: str) -> tuple[str, Region]:
    """The first class that an item's neighbours would have too, and the region that the names suggest."""
    name = next((each for each in classes.split() if not STATE_CLASS.search(each)), "")
    names = REMARK_CLASS.sub("", f"{classes} {identifier}".lower())
    if MENU_CLASS.search(names):
        return name, Region.NAMED_MENU
    return name, Region.ASIDE if ASIDE_CLASS.search(names) else Region.CONTENT
