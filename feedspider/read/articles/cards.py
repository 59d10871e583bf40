"""The part of the page that belongs to one link of a list, and what it says."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from feedspider.model.entries import MAX_SUMMARY
from feedspider.read.articles.dates import Date, certain, date_in_text, date_in_url, hints_at_date
from feedspider.read.articles.links import Link
from feedspider.read.articles.tree import HEADINGS, Element, text_before, text_in, width
from feedspider.read.articles.words import CHANGED_CLASS, DATE_CLASS, READ_MORE, TITLE_CLASS
from feedspider.read.feeds.dates import moment_of

_MAX_ELEMENTS = 80  # that are looked at in a card
_MAX_SIBLINGS = 6
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?|1\d{9}")


class Card(NamedTuple):
    link: Link
    parts: list[Element]
    title: str
    headed: bool  # its title is marked up as one
    rest: str  # its text without the title
    date: Date | None
    dated: bool  # it tells a time, if not a certain one


def cards_of(links: Sequence[Link], language: str) -> list[Card]:
    """`links` have one place on the page, and different addresses."""
    tops = _largest_own_elements(links)
    taken = set(tops)
    # In a flat list the date is a sibling, and the first card shows on which side.
    leads = any(_is_date_line(each, language) for each in _siblings(tops[0], taken, preceding=True)[:1])
    text_leads = date_in_text(text_before(tops[0])[-60:], language) is not None
    cards = []
    for link, top in zip(links, tops, strict=True):
        before = _siblings(top, taken, preceding=True)[:1] if leads else []
        after = _siblings(top, taken) if top.tag in (*HEADINGS, "a", "dt") else []
        beside = text_before(top)[-60:] if text_leads else (top.tail or "")[:300].strip()
        cards.append(_card(link, [top, *before, *after], beside, language))
    return cards


def teaser_of(card: Card) -> str:
    paragraphs = (text_in(each) for part in card.parts for each in islice(part.iter("p"), 5))
    teaser = next((text for text in paragraphs if width(text) >= 50 and card.title not in text), "")
    return (teaser or (card.rest if width(card.rest) >= 80 else ""))[:MAX_SUMMARY]


def _largest_own_elements(links: Sequence[Link]) -> list[Element]:
    """For each link, the largest element that holds no other."""
    seen, shared = set(), set()
    for link in links:
        for ancestor in link.element.iterancestors():
            if ancestor in seen:
                shared.add(ancestor)
                break
            seen.add(ancestor)
    tops = []
    for link in links:
        top = link.element
        while (parent := top.getparent()) is not None and parent not in shared:
            top = parent
        tops.append(top)
    return tops


def _siblings(top: Element, taken: set[Element], preceding: bool = False) -> list[Element]:
    found = []
    for sibling in islice(top.itersiblings(preceding=preceding), _MAX_SIBLINGS):
        if sibling in taken:
            break
        found.append(sibling)
    return found


def _is_date_line(element: Element, language: str) -> bool:
    text = text_in(element, 100)
    return len(text) < 60 and date_in_text(text, language) is not None


def _card(link: Link, parts: list[Element], beside: str, language: str) -> Card:
    inner = list(islice((each for part in parts for each in part.iter()), _MAX_ELEMENTS))
    title, headed = _title(link, inner)
    text = " ".join([text_in(parts[0]), *beside.split(), *map(text_in, parts[1:])])
    rest = text.replace(title, "", 1).strip()
    date = next(filter(None, _dates(link, inner, rest, language)), None)
    dated = bool(date) or any(each.tag == "time" for each in inner) or hints_at_date(rest[:120], language)
    return Card(link, parts, title, headed, rest, date, dated)


def _title(link: Link, inner: list[Element]) -> tuple[str, bool]:
    anchor = link.element
    if len(anchor) and (title := _marked_title(list(islice(anchor.iterdescendants(), _MAX_ELEMENTS)))):
        return title, True
    if link.text and not (len(link.text) < 40 and READ_MORE.match(link.text)):
        around = (anchor, *islice(anchor.iterancestors(), 2))
        return link.text, any(each.tag in HEADINGS or TITLE_CLASS.search(each.get("class", "")) for each in around)
    if title := _marked_title(inner):
        return title, True
    return " ".join((anchor.get("title") or anchor.get("aria-label") or "").split()), False


def _marked_title(elements: list[Element]) -> str:
    marked = [each for each in elements if each.tag in HEADINGS]
    marked = marked or [each for each in elements if TITLE_CLASS.search(each.get("class", ""))]
    texts = [text_in(each, 500) for each in marked[:3]]
    return next((text for text in texts if width(text) > 20), max(texts, key=len, default=""))


def _dates(link: Link, inner: list[Element], rest: str, language: str) -> Iterator[Date | None]:
    """The most trustworthy first. A date deep in a teaser is likely of something else."""
    marked = [each for each in inner if each.tag == "time" or DATE_CLASS.search(_names(each))]
    for element in sorted(marked, key=lambda each: (_tells_of_change(each), each.tag != "time"))[:4]:
        for value in filter(None, map(element.get, ("datetime", "content", "data-date", "data-time", "title"))):
            yield certain(moment_of(value)) if _ISO_TIME.fullmatch(value) else date_in_text(value[:100], language)
        yield date_in_text(text_in(element, 100).replace(link.text, "") or link.text[:40], language)
    if len(rest) < 100:
        yield date_in_text(rest, language)
    else:
        lines = (text for each in inner for text in (each.text, each.tail) if text and 5 < len(text.strip()) < 70)
        yield from (date_in_text(" ".join(line.split()), language) for line in lines if line.strip() != link.text)
    yield date_in_url(link.url)
    yield date_in_text(rest[:60], language)


def _names(element: Element) -> str:
    return element.get("itemprop") or element.get("class", "")


def _tells_of_change(element: Element) -> bool:
    names = _names(element)
    return bool(CHANGED_CLASS.search(names)) and "publish" not in names
