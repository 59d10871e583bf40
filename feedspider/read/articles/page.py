"""A page that lists articles, read as if it were a feed."""

from html import escape
from itertools import islice, pairwise
from typing import NamedTuple

from feedspider.model.entries import MAX_TITLE, Entry, ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.replies import Reply
from feedspider.read.articles.cards import Card, teaser_of
from feedspider.read.articles.dates import settled
from feedspider.read.articles.links import MAX_LINKS, grouped_links
from feedspider.read.articles.lists import best_list
from feedspider.read.articles.newsroom import newsroom_score
from feedspider.read.articles.tree import Element, drop_unseen, length_of, parsed, text_in, too_large
from feedspider.read.articles.words import OLDER
from feedspider.web.html import plain_line
from feedspider.web.urls import absolute, host_of, normalise

_LITTLE_TEXT = 300
_APP_ROOTS = "//app-root | //*[@id='root' or @id='app' or @id='__next' or @id='__nuxt' or @id='___gatsby']"


class Articles(NamedTuple):
    feed: ParsedFeed
    newsroom: int  # 0 if it must not be offered as a site's news; else up to 100, comparable within a site


def read_articles(reply: Reply) -> Articles | Failure:
    if too_large(reply.body):
        return Failure.TOO_LARGE
    url = normalise(reply.url)
    if not url:
        return Failure.NOT_FEED
    root = parsed(reply)
    drop_unseen(root)
    base = _base(root, url)
    language = plain_line(root.get("lang") or root.get("xml:lang") or "")[:35]
    locale = language.lower().replace("_", "-")
    found = best_list(grouped_links(root, base, url), url, locale.partition("-")[0])
    if not found:
        return Failure.NOT_FEED
    feed = ParsedFeed(
        format="page",
        title=plain_line(root.findtext(".//title") or "")[:MAX_TITLE],
        home=reply.url,
        language=language,
        ttl=0,
        entries=_newest_first(_entries(found.cards, base, locale)),
        older_page=_older_page(root, base, url),
    )
    return Articles(feed, newsroom_score(root, url, found))


def needs_javascript(reply: Reply) -> bool:
    """It has nearly no text, but scripts or the empty root of an application."""
    if too_large(reply.body):
        return False
    root = parsed(reply)
    has_scripts = any("json" not in script.get("type", "") for script in root.iter("script"))
    drop_unseen(root)
    text = length_of(root.findall("body"))
    if any(not text_in(each) for each in root.xpath(_APP_ROOTS)[:5]):
        return text < 5 * _LITTLE_TEXT  # a menu and a footer may stand around it
    return has_scripts and text < _LITTLE_TEXT


def _base(root: Element, url: str) -> str:
    hrefs = (each.get("href") for each in root.iter("base"))
    return absolute(next(filter(None, hrefs), url), url) or url


def _entries(cards: list[Card], base: str, locale: str) -> list[Entry]:
    urls = _spelt_one_way([card.link.url for card in cards])
    moments = settled([card.date for card in cards], locale)
    entries = {
        url: Entry(
            id="",
            url=url,
            title=plain_line(card.title)[:MAX_TITLE],
            teaser_html=escape(plain_line(teaser_of(card)), quote=False),
            issued=moment,
            base=base,
        )
        for card, url, moment in zip(cards, urls, moments, strict=True)
    }
    return list(entries.values())


def _spelt_one_way(urls: list[str]) -> list[str]:
    """Drupal's cache mixes /node/1 and /index.php/node/2. A list with both shows that the short form works."""
    folders = {url.rpartition("/")[0] for url in urls}
    short = [url.replace("/index.php/", "/", 1) for url in urls]
    mixed = any(new != old and new.rpartition("/")[0] in folders for old, new in zip(urls, short, strict=True))
    return short if mixed else urls


def _newest_first(entries: list[Entry]) -> list[Entry]:
    steps = list(pairwise(entry.issued for entry in entries if entry.issued))
    rising, falling = sum(one < other for one, other in steps), sum(one > other for one, other in steps)
    return entries[::-1] if rising > 2 * falling else entries


def _older_page(root: Element, base: str, url: str) -> str:
    for link in islice(root.iter("link", "a"), MAX_LINKS):
        text = link.text or (text_in(link, 40) if len(link) == 1 else "")
        if "next" in link.get("rel", "").lower().split() or OLDER.fullmatch(text.strip()[:40]):
            older = normalise(link.get("href") or url, base)
            if older and older != url and host_of(older) == host_of(url):
                return older
    return ""
