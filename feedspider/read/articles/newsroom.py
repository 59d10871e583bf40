"""Whether a page's list is the site's news, and not an article's neighbours, a directory or a shop."""

from statistics import fmean
from urllib.parse import unquote

from lxml import etree

from feedspider.read.articles.dates import date_in_url
from feedspider.read.articles.links import Region
from feedspider.read.articles.lists import Group, dated_share
from feedspider.read.articles.tree import Element, length_of, text_in, width
from feedspider.read.articles.words import ARTICLE_FOLDER, NEWS, NO_ARTICLE_PATH, PRICE
from feedspider.web.urls import split


def newsroom_score(root: Element, url: str, found: Group) -> int:
    """0 for a page that must not be offered, or else up to 100."""
    cards, path = found.cards, unquote(split(url)[1])
    dated, named = dated_share(cards), _named_for_news(root, path)
    if found.region is not Region.CONTENT or fmean(bool(PRICE.search(card.rest)) for card in cards) > 0.4:
        return 0
    has_dates = dated >= 0.5 or (dated >= 0.3 and len(cards) >= 9)  # a front page dates only some sections
    if not has_dates and not _news_without_dates(found, named):
        return 0
    if _is_article(root, path, found, named):
        return 0
    score = 10 + 35 * dated + 15 * named + 2 * min(len(cards), 10) + 5 * min(4, found.quality)
    return max(1, round(score / 2 if NO_ARTICLE_PATH.search(path) else score))


def _news_without_dates(found: Group, named: bool) -> bool:
    """Staff, manuals and products have no dates either, so something else must speak of articles."""
    filed = fmean(bool(ARTICLE_FOLDER.search(card.link.url)) for card in found.cards) > 0.7
    if named:
        return fmean(width(card.title) for card in found.cards) >= (15 if filed else 25)
    return filed and found.quality >= 2


def _last_step(path: str) -> str:
    steps = [step for step in path.partition("?")[0].split("/") if step and not step.startswith(("index.", "default."))]
    return steps[-1] if steps else ""


def _words_in(step: str) -> int:
    return len(step.replace("_", "-").split("-"))


def _named_for_news(root: Element, path: str) -> bool:
    step, heading = _last_step(path), root.find(".//h1")
    if _words_in(step) <= 3 and NEWS.search(step):
        return True
    return heading is not None and width(text := text_in(heading)) < 30 and bool(NEWS.search(text))


def is_an_articles_path(path: str) -> bool:
    step = _last_step(path)
    return bool(date_in_url(path)) or (_words_in(step) > 3 and not NEWS.search(step))


def _is_article(root: Element, path: str, found: Group, named: bool) -> bool:
    """An article has prose of its own. The more its address looks like an article's, the less it takes."""
    step = _last_step(path)
    if not step and "?" not in path:
        return False
    prose, listed = _prose_outside(root, found), sum(len(card.title) + len(card.rest) for card in found.cards)
    if named:
        return prose > max(2500, 2 * listed)
    if is_an_articles_path(path):
        return True
    declared = root.find(".//meta[@property='article:published_time']") is not None
    if declared or _words_in(step) > 3 or sum(map(str.isdigit, path)) > 4:
        return prose > 300 or len(found.cards) < 10
    return prose > max(600, listed / 2)


def _prose_outside(root: Element, found: Group) -> int:
    parts = {part for card in found.cards for part in card.parts}
    lengths = []
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if element in parts or element.tag in ("footer", "nav", "aside"):
            walk.skip_subtree()
        elif element.tag == "p":
            lengths.append(length_of([element]))
            walk.skip_subtree()
        elif element.tag == "br":
            lengths.append(len((element.tail or "").strip()))
    return sum(length for length in lengths if length > 100)
