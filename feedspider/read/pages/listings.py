"""Pages that list feeds. On these, every link that is not part of the site's menus may be one."""

import re

import frostwork

from feedspider.model.finds import Candidate, Finds, Link, Way
from feedspider.read.pages import scoring
from feedspider.read.pages.addresses import Look, look_of, unwrap_as_written
from feedspider.read.pages.candidates import candidate_at, is_plausible, long_shot_at
from feedspider.read.pages.labels import says_feed
from feedspider.read.pages.markup import MAX_LINKS, Anchor, Markup
from feedspider.read.pages.words import Lead, lead_of
from feedspider.web.places import Place, place_of
from feedspider.web.urls import absolute, split, without_noise

_VALUES = (
    "input::attr(value)",
    "option::attr(value)",
    "[data-href]::attr(data-href)",
    "[data-url]::attr(data-url)",
    "[data-clipboard-text]::attr(data-clipboard-text)",
)
_PROSE = "p h1 h2 h3 h4 li td div dt dd".split()
_DETAIL = (
    frostwork.Page()
    .field_all("menus", "nav a::attr(href), header a::attr(href), footer a::attr(href)")
    .field_all("values", ", ".join(_VALUES))
    .field_all("scripts", "[onclick]::attr(onclick)")
    .field_all("prose", ", ".join(f"{tag}::text" for tag in _PROSE))
)
_FEED_WORD = re.compile(r"\b(?:rss|atom|feeds?)\b", re.A)
_SCRIPT_STRING = re.compile(r"""['"]([^'"\s]+)['"]""")
_BEFORE_SITE_NAME = re.compile(r" [|–—»:-] ")


def read_listing(page: Markup, place: Place, worth: int, fresh: list[Anchor]) -> Finds:
    """Nothing, unless the page is a listing. `worth` is the score of the link that led here."""
    path = split(page.url)[1].partition("?")[0].lower()
    lead = _lead_of_names(path, page.headings)
    # "Stay connected" may be about newsletters alone, and a link that says RSS may end at the front page.
    promised = path != "/" and (lead is Lead.SUBSCRIBE or worth == scoring.LISTING)
    if lead is not Lead.FEEDS and not promised:
        return Finds()
    detail = page.select(_DETAIL)
    if lead is not Lead.FEEDS and not _speaks_of_feeds(detail["prose"]):
        return Finds()
    candidates = _candidates(page, detail, fresh)
    # If its family is given up, a long shot still gets its turn as a page.
    pages = [each.url for each in candidates if each.family and place_of(each.url).site == place.site]
    return Finds(candidates=candidates, links=[Link(url, scoring.BASE + Lead.PEOPLE) for url in pages], listing=True)


def _lead_of_names(path: str, headings: list[str]) -> Lead:
    name = path.rstrip("/").removesuffix("/index.html").rpartition("/")[2]
    labels = [_BEFORE_SITE_NAME.split(heading)[0] for heading in headings]
    return max(map(lead_of, (name, *labels)))


def _speaks_of_feeds(prose: list[str]) -> bool:
    openings = [text[:500] for text in prose]  # deep in a long paragraph, it is some other feed
    return _FEED_WORD.search(" ".join(openings).lower()) is not None


def _candidates(page: Markup, detail: dict[str, list[str]], fresh: list[Anchor]) -> list[Candidate]:
    """An anchor that is not `fresh` is on other pages of the site too, so it counts only if it looks like a feed."""
    menus, fresh_hrefs = set(detail["menus"]), {href for href, _ in fresh}
    loose = detail["values"] + _SCRIPT_STRING.findall(" ".join(detail["scripts"]))
    values = [(value, "") for value in loose[:MAX_LINKS] if value.startswith(("http", "/"))]
    candidates = []
    for href, element in page.anchors + values:
        if href not in menus and (found := _candidate(page, href, element, href in fresh_hrefs or not element)):
            candidates.append(found)
    return candidates


def _candidate(page: Markup, href: str, element: str, is_fresh: bool) -> Candidate | None:
    written = unwrap_as_written(href) or absolute(href, page.base)
    if not written or (url := without_noise(written)) == page.url:
        return None
    look = look_of(url)
    if look is Look.FEED or look is Look.DATA:
        return candidate_at(written, Way.LISTING)
    if look is Look.NEVER or not is_fresh:
        return None
    named = look is Look.EITHER or says_feed(element)
    if is_plausible(url) or (named and not place_of(url).skipped and not scoring.is_media(url)):
        return long_shot_at(written, Way.LISTING, says_feed=named)
    return None
