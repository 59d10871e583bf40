"""Which groups of links are the page's list of articles."""

from collections import Counter
from statistics import fmean
from typing import NamedTuple

from feedspider.read.articles.cards import Card, cards_of
from feedspider.read.articles.links import Link, Place, Region
from feedspider.read.articles.tree import text_before, width
from feedspider.read.articles.words import ARTICLE_FOLDER
from feedspider.web.urls import host_of, split

_MAX_GROUPS = 16  # that are read closely
_LEAST_QUALITY = {3: 1.3, 10: 0.9, 60: 0.55}  # by the number of cards
_REGION_WEIGHTS = {Region.CONTENT: 1.0, Region.ASIDE: 0.3, Region.NAMED_MENU: 0.15}


class Group(NamedTuple):
    cards: list[Card]
    region: Region
    quality: float  # how much its average card looks like an article's, up to 5.4
    score: float


class Shape(NamedTuple):
    """What the addresses of one site's articles have in common."""

    host: str
    depth: int
    has_query: bool


def best_list(links: dict[Place, list[Link]], page_url: str, language: str) -> Group | None:
    """The best group, with the cards of others like it, in the page's order."""
    distinct = [(place.region, _distinct(group)) for place, group in links.items()]
    repeated = sorted((each for each in distinct if len(each[1]) > 1), key=lambda each: -_promise(*each))
    groups = [_group(group, region, page_url, language) for region, group in repeated[:_MAX_GROUPS]]
    lists = [group for group in groups if _is_list(group)]
    if not lists:
        return None
    best = max(lists, key=lambda group: group.score)
    shapes = {shape for shape, count in _shapes(best).items() if count >= len(best.cards) / 5}
    cards = {card.link.url: card for card in best.cards}
    for group in lists:
        if group is not best and _belongs(group, best, shapes):
            cards = {card.link.url: card for card in group.cards} | cards
    for region, group_links in distinct:
        if region <= best.region:
            for card in _leads(group_links, best, shapes, language):
                cards.setdefault(card.link.url, card)
    return best._replace(cards=sorted(cards.values(), key=lambda card: card.link.position))


def dated_share(cards: list[Card]) -> float:
    return sum(card.dated for card in cards) / max(1, len(cards))


def _distinct(links: list[Link]) -> list[Link]:
    """Of the links to one address, the one that says most."""
    chosen: dict[str, Link] = {}
    for link in links:
        if link.url not in chosen or len(link.text) > len(chosen[link.url].text):
            chosen[link.url] = link
    return list(chosen.values())


def _promise(region: Region, links: list[Link]) -> float:
    length = fmean(min(60, width(link.text) or 25) for link in links)
    return length * len(links) ** 0.5 * _REGION_WEIGHTS[region]


def _group(links: list[Link], region: Region, page_url: str, language: str) -> Group:
    cards = [card for card in cards_of(links, language) if card.title]
    if not cards:
        return Group([], region, 0, 0)
    variety = len({card.title for card in cards}) / len(cards)
    quality = fmean(map(_quality, cards)) * max(variety, dated_share(cards) / 2)
    site = host_of(page_url).removeprefix("www.")
    at_home = fmean(host_of(card.link.url).endswith(site) for card in cards)
    score = quality**2 * min(len(cards), 60) ** 0.7 * _REGION_WEIGHTS[region] * (0.5 + at_home / 2)
    return Group(cards, region, quality, score)


def _quality(card: Card) -> float:
    title = min(1, max(0.1, (width(card.title) - 8) / 32))
    if not card.headed and _in_sentence(card.link):
        return title / 3
    marks = card.dated * (1 + title / 2) + card.headed * (0.5 + title / 2)
    return title * 1.5 + marks + 0.5 * (len(card.rest) > 60) + 0.4 * bool(ARTICLE_FOLDER.search(card.link.url))


def _in_sentence(link: Link) -> bool:
    anchor = link.element
    return len(text_before(anchor)) > 30 or (anchor.getparent().tag == "p" and len(anchor.tail or "") > 60)


def _is_list(group: Group) -> bool:
    """Bare links must be many and long, or they are a menu that is not marked as one."""
    dated = dated_share(group.cards) > 0.5
    if group.region is Region.NAMED_MENU:
        return dated and group.quality >= 2
    if len(group.cards) < 3:
        return len(group.cards) == 2 and group.quality >= 2
    return any(len(group.cards) >= count and group.quality >= quality for count, quality in _LEAST_QUALITY.items())


def _shape(url: str) -> Shape:
    path, _, query = split(url)[1].partition("?")
    return Shape(host_of(url), path.rstrip("/").count("/"), bool(query))


def _shapes(group: Group) -> Counter[Shape]:
    return Counter(_shape(card.link.url) for card in group.cards)


def _belongs(group: Group, best: Group, shapes: set[Shape]) -> bool:
    alike = sum(count for shape, count in _shapes(group).items() if shape in shapes) / len(group.cards)
    if group.region > best.region or alike < 0.6 or group.quality < min(2, best.quality * 0.55):
        return False
    # Links within the cards are their authors and sources, and cards around them are the page's sections.
    return not _mostly_within(group, best) and not _mostly_within(best, group)


def _mostly_within(inner: Group, outer: Group) -> bool:
    parts, sample = {part for card in outer.cards for part in card.parts}, inner.cards[:20]
    return fmean(not parts.isdisjoint(card.link.element.iterancestors()) for card in sample) > 0.5


def _leads(links: list[Link], best: Group, shapes: set[Shape], language: str) -> list[Card]:
    """The newest article often has a layout of its own, above the others."""
    link = links[0]
    if len(links) > 1 or not 0 < best.cards[0].link.position - link.position < 30 or _shape(link.url) not in shapes:
        return []
    card = cards_of([link, best.cards[0].link], language)[0]
    return [card] if card.headed and width(card.title) > 20 and _quality(card) >= best.quality * 0.7 else []
