"""One pass over a page's HTML, for the parts that can point to a feed or to another page."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import frostwork

from feedspider.web.text import unescaped
from feedspider.web.urls import normalise

MAX_LINKS = 5000
MAX_TAGS = 60_000  # badly nested tags cost the parser time with the square of their number
_MOST_COPIED, _HARMLESS_BYTES = 150_000_000, 50_000
_ANCHOR_START = re.compile(rb"<[aA][\s/]")


def _plan(whole_elements: bool) -> frostwork.Page:
    hrefs = "a[href]::attr(href), area[href]::attr(href)"
    return (
        frostwork.Page()
        .field_all("anchors", "a[href], area[href]" if whole_elements else hrefs)
        .field_all("hrefs", hrefs)
        .field_all("links", "link[href]")
        .field_all("frames", "frame::attr(src)")
        .field_all("headings", "title::text, h1 ::text")
        .field_all("generators", 'meta[name="generator" i]::attr(content)')
    )


_PAGE, _BARE_PAGE = _plan(True), _plan(False)
_NESTED = frostwork.Page().field_all("hrefs", "a a::attr(href)")
_HOLDERS = (
    ("input", "value"),
    ("option", "value"),
    *(("", f"data-{name}") for name in ("href", "url", "clipboard-text")),
)
_DETAIL = (
    frostwork.Page()
    .field_all("menus", "nav a::attr(href), header a::attr(href), footer a::attr(href)")
    .field_all("values", ", ".join(f"{tag}[{name}]::attr({name})" for tag, name in _HOLDERS))
    .field_all("scripts", "[onclick]::attr(onclick)")
)
_TEXT = frostwork.Page().field_all("text", "body ::text").field_all("code", "script::text, style::text")
_ATTRIBUTE = re.compile(r"""\s([\w-]{1,20})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
# An address that starts a run of text or follows a space, and so is in no attribute.
_WRITTEN_HINT = re.compile(
    rb"://(?:(?<=[>\s]http://)|(?<=[>\s]https://))[^\s<>\"']{0,300}?(?i:rss|feed|atom|\.xml|\.rdf)[^\s<>]{0,300}"
)
_SPEAKS_OF_FEEDS = re.compile(rb"<(?:p|h[1-4]|li|td|div|dt|dd)\b[^<>]*>[^<]{0,500}?\b(?:rss|atom|feeds?)\b")
_WRITTEN = re.compile(r"(?:https?|feed)://[^\s<>\"'“”‘’«»（）、。]{4,500}")
# "RSS" in the text or the class of what comes just before a link, with no block ending in between.
_AFTER_RSS = re.compile(
    rb"rss(?<![a-z=/.]rss)(?:(?!</(?:a|li|p|div|tr|h\d|title|ul)>|<a\s|<link|<li[ >]|href=).){0,120}"
    rb"<a\s[^>]{0,200}?href=[\"']?([^\"'\s>]{1,500})",
    re.S,
)


def attributes(tag: str) -> dict[str, str]:
    """The first of each name, as in a browser."""
    pairs = reversed(_ATTRIBUTE.findall(tag[:20_000]))
    return {name.lower(): unescaped(double or single or bare).strip() for name, double, single, bare in pairs}


@dataclass
class Markup:
    url: str
    body: bytes
    charset: str | None

    def __post_init__(self) -> None:
        self.charset = self.charset and frostwork.resolve_label(self.charset)  # it raises on one that it does not know
        self.truncated = False
        plan = self._plan_within_limits() if len(self.body) > _HARMLESS_BYTES else _PAGE
        item, navigation = plan.extract_with_navigation(self.body, self.url, self.charset)
        self.base = normalise(navigation.base_url or self.url) or self.url
        refresh = navigation.meta_refresh
        self.refresh = normalise(refresh.url) if refresh and refresh.url and refresh.delay <= 10 else None
        self.anchors: list[tuple[str, str]] = list(zip(item.value("hrefs"), item.value("anchors"), strict=False))
        self.link_tags: list[str] = item.value("links")[:MAX_LINKS]
        self.frames: list[str] = item.value("frames")[:10]
        self.headings = [text[:500].strip().lower() for text in item.value("headings")[:30] if not text.isspace()][:6]
        self.generator = " ".join(item.value("generators")[:10]).lower()

    def _plan_within_limits(self) -> frostwork.Page:
        """For a page that is large enough to do harm. It may cut the page short."""
        count = len(_ANCHOR_START.findall(self.body))
        if count > MAX_LINKS:
            self._cut(next(islice(_ANCHOR_START.finditer(self.body), MAX_LINKS, None)).start())
        if len(self.body) > 3 * MAX_TAGS and self.body.count(b"<") > MAX_TAGS:
            self._cut(-len(self.body.split(b"<", MAX_TAGS + 1)[-1]) - 1)
        # Each link that holds another is copied with all that it holds, which can be the rest of the page.
        most = _MOST_COPIED // (len(self.body) + 1)
        nested = count > most and len(_NESTED.extract(self.body, self.charset).value("hrefs")) > most
        return _BARE_PAGE if nested else _PAGE

    def _cut(self, end: int) -> None:
        self.body, self.truncated = self.body[:end], True

    @cached_property
    def lower(self) -> bytes:
        return self.body.lower()

    @cached_property
    def detail(self) -> dict[str, list[str]]:
        """Needed only where a page lists feeds, so read in a pass of its own."""
        return _DETAIL.extract(self.body, self.charset).to_dict()

    def speaks_of_feeds(self) -> bool:
        """In its running text, not in its markup or in a link to another page."""
        return _SPEAKS_OF_FEEDS.search(self.lower) is not None

    def after_rss(self) -> set[str]:
        """The lower-case hrefs of links that the word RSS introduces."""
        is_flood = len(self.body) > 300_000 and self.lower.count(b"rss") > 4 * MAX_LINKS
        hrefs = [] if is_flood else _AFTER_RSS.findall(self.lower)
        return {href.decode("utf-8", "replace").replace("&amp;", "&") for href in hrefs}

    def written_hints(self) -> list[tuple[str, str]]:
        """A quick sign that feeds' addresses are written as text, in the form of anchors."""
        return [("/", hint.decode("latin-1")) for hint in _WRITTEN_HINT.findall(self.body)[:MAX_LINKS]]

    def written_addresses(self) -> list[str]:
        item = _TEXT.extract(self.body, self.charset)
        code = set(item.value("code"))
        texts = [text for text in item.value("text") if "://" in text and text not in code]
        return [found.rstrip(".,;:!?)]") for text in texts for found in _WRITTEN.findall(text)][:MAX_LINKS]
