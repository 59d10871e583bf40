"""Reads RSS and Atom. Only an entry's own elements count, so the title of a picture in it is not its title."""

import re
from collections.abc import Iterator
from email.utils import parseaddr
from functools import lru_cache

from feedspider.model.entries import MAX_ENTRIES, MAX_ID, Entry, ParsedFeed
from feedspider.model.failures import Failure
from feedspider.read.feeds import fields
from feedspider.read.feeds.dates import moment_of
from feedspider.read.feeds.xmltext import html_in, text_in, title_in
from feedspider.read.feeds.xmltree import ENTRY_TAGS, Element, tree_of
from feedspider.web.html import text_of
from feedspider.web.text import tidy

_START = re.compile(r"<(?:!DOCTYPE\s+(?:rss|feed|rdf)|(?:\w+:)?(?:rss|feed|RDF)[\s>])", re.I)
# A part of a namespace, in any of its spellings, and its usual prefix. RSS and Atom borrow from each other freely.
_PREFIXES = {
    "w3.org/2005/atom": "",
    "purl.org/atom/ns": "",
    "purl.org/rss/1.0/modules/content": "content:",
    "purl.org/dc/elements": "dc:",
    "purl.org/dc/terms": "dcterms:",
    "search.yahoo.com/mrss": "media:",
    "itunes.com/dtds": "itunes:",
    "rssnamespace.org/feedburner": "feedburner:",
    "w3.org/1999/xhtml": "xhtml:",
}
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

# The elements that can give each field, the best first.
_TITLE = ("title", "dc:title", "media:title")
_TEASER = ("description", "summary", "dc:description", "abstract", "itunes:summary", "media:description")
_BODY = ("content:encoded", "content", "xhtml:body", "body", "fullitem")
_ISSUED = ("pubdate", "published", "issued", "dcterms:issued")
_UPDATED = ("updated", "modified", "dcterms:modified", "dc:date", "lastbuilddate")
_CREATED = ("created", "dcterms:created")
_AUTHORS = ("author", "dc:creator", "dc:author", "itunes:author")
_CATEGORIES = ("category", "dc:subject", "media:category", "itunes:category")
_KEYWORDS = ("itunes:keywords", "media:keywords")
_DESCRIPTION = ("description", "subtitle", "tagline", "dc:description", "itunes:summary", "itunes:subtitle")

_NOT_THE_ENTRY = frozenset({"self", "edit", "edit-media", "replies", "license", "service.edit", "hub"})


@lru_cache(maxsize=2000)
def _name(tag: str, prefix: str | None) -> str:
    """In lower case, with the usual prefix of its namespace or else the feed's own."""
    namespace, _, local = tag.lower().rpartition("}")
    for part, usual in _PREFIXES.items():
        if part in namespace:
            return usual + local
    return f"{prefix.lower()}:{local}" if prefix else local


class _Children:
    """An entry's or a feed's own elements by name."""

    def __init__(self, parent: Element) -> None:
        self.by_name: dict[str, list[Element]] = {}
        self._add(parent)
        for holder in self.all("media:group", "categories"):
            self._add(holder)
        for holder in self.all("media:content"):
            self._add(holder)

    def _add(self, parent: Element) -> None:
        for child in parent.iterchildren("{*}*"):
            self.by_name.setdefault(_name(child.tag, child.prefix), []).append(child)

    def all(self, *names: str) -> list[Element]:
        return [element for name in names if name in self.by_name for element in self.by_name[name]]

    def first(self, *names: str) -> Element | None:
        """The first that is not empty."""
        for name in names:
            for element in self.by_name.get(name, ()):
                if len(element) or (element.text and not element.text.isspace()):
                    return element
        return None

    def text(self, *names: str) -> str:
        return text_in(self.first(*names))

    def moment(self, *names: str) -> int:
        for element in self.all(*names):
            if found := moment_of(text_in(element)):
                return found
        return 0

    def links(self, *rels: str) -> list[Element]:
        """Atom's links of these kinds."""
        return [link for link in self.all("link") if link.get("href") and _rel(link) in rels]


def _rel(link: Element) -> str:
    return link.get("rel", "alternate").strip().lower()


def read_xml(text: str, url: str) -> ParsedFeed | Failure:
    start = _START.search(text)
    root, cut_short = tree_of(text[start.start() :]) if start else (None, False)
    if root is None:
        return Failure.NOT_FEED
    channel = _Children(root).first("channel")
    head = _Children(root if channel is None else channel)
    items = list(_items_in(root))
    if len(items) > MAX_ENTRIES:
        return Failure.TOO_LARGE
    form = _format_of(root, channel)
    is_atom, home = form == "atom", _page_link(head, url)
    title = title_in(head.first(*_TITLE), is_atom)
    if not form or not (items or title or home):
        return Failure.NOT_FEED
    ttl = head.text("ttl")
    return ParsedFeed(
        format=form,
        title=title,
        home=home.partition("#")[0],
        language=head.text("language", "dc:language") or root.get(_XML_LANG, ""),
        ttl=int(ttl) * 60 if re.fullmatch(r"[0-9]{1,6}", ttl) else 0,
        entries=[_entry(item, url, is_atom) for item in items],
        description=text_of(html_in(head.first(*_DESCRIPTION), is_atom)[:5000]),
        categories=_categories(head),
        built=head.moment(*_UPDATED, *_ISSUED),
        generator=" ".join(f"{text_in(each)} {each.get('uri', '')}" for each in head.all("generator")[:1]).lower(),
        older_page=next((_href(link, url) for link in head.links("next", "prev-archive")), ""),
        moved_to=fields.address(head.text("itunes:new-feed-url"), url),
        cut_short=cut_short,
    )


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2].rpartition(":")[2].lower()


def _items_in(parent: Element, depth: int = 0) -> Iterator[Element]:
    for child in parent.iterchildren("{*}*"):
        if _name(child.tag, child.prefix) in ENTRY_TAGS:
            yield child
        elif len(child) and depth < 5:
            yield from _items_in(child, depth + 1)


def _format_of(root: Element, channel: Element | None) -> str:
    match _local_name(root):
        case "feed":
            return "atom"
        case "rss":
            return "rss0.9" if root.get("version", "").startswith("0.9") else "rss2.0"
        case "rdf" if channel is not None:
            return "rss0.9" if "netscape.com" in channel.tag else "rss1.0"
    return ""


def _base(element: Element, url: str) -> str:
    """The feed's address, or what xml:base makes of it."""
    return fields.address(element.base or "", url) or url


def _href(link: Element, url: str) -> str:
    return fields.entry_link(link.get("href") or text_in(link), _base(link, url))


def _page_link(children: _Children, url: str) -> str:
    for link in children.all("link"):
        is_page = _rel(link) == "alternate" and "html" in link.get("type", "html").lower()
        if is_page and (found := _href(link, url)):
            return found
    return ""


def _entry_link(children: _Children, url: str) -> str:
    """Its page; failing that, whatever it stands for, such as a PDF or an episode's sound."""
    if found := fields.entry_link(children.text("feedburner:origlink"), url) or _page_link(children, url):
        return found
    guid = children.first("guid", "id")
    permalink = "" if guid is None or _attribute(guid, "ispermalink").lower() == "false" else text_in(guid)
    others = [link for link in children.all("link") if link.get("href") and _rel(link) not in _NOT_THE_ENTRY]
    choices = [
        *(_href(link, url) for link in children.links("alternate")),
        fields.entry_link(permalink, url) if permalink.startswith(("http", "/")) else "",
        *(_href(link, url) for link in others),
        *(fields.address(each.get("url", ""), url) for each in children.all("enclosure")),
    ]
    return next(filter(None, choices), "")


def _attribute(element: Element, lower_name: str) -> str:
    return next((value for name, value in element.items() if name.lower() == lower_name), "")


def _entry(item: Element, url: str, is_atom: bool) -> Entry:
    children = _Children(item)
    teaser, body = children.first(*_TEASER), children.first(*_BODY)
    link = _entry_link(children, url)
    holder = next(each for each in (body, teaser, item) if each is not None)
    return Entry(
        id=tidy((children.text("guid", "id") or item.get(_RDF_ABOUT, ""))[:MAX_ID]),
        url=link,
        title=title_in(children.first(*_TITLE), is_atom),
        teaser_html=html_in(teaser, is_atom),
        issued=children.moment(*_ISSUED),
        updated=children.moment(*_UPDATED) or children.moment(*_CREATED),
        body_html=html_in(body, is_atom),
        base=_base(holder, url) if holder.base else link or url,
        authors=fields.names(map(_person, children.all(*_AUTHORS))),
        categories=_categories(children),
        enclosures=fields.enclosures(map(_attachment, children.all("enclosure") + children.links("enclosure")), url),
        event=any(name.endswith(("startdate", "dtstart")) for name in children.by_name),
    )


def _person(author: Element) -> str:
    """A name; failing that, a mail address."""
    if len(author):
        return _Children(author).text("name", "email") or text_in(author)
    written = text_in(author)
    if "@" in written and written.endswith((")", ">")) and len(written) < 200:
        name, mail = parseaddr(written)
        return (name if "@" in mail else mail) or written
    return title_in(author, is_atom=False)


def _categories(children: _Children) -> tuple[str, ...]:
    terms = [
        title_in(each, is_atom=False) or each.get("term") or each.get("text") or each.get("label", "")
        for each in children.all(*_CATEGORIES)
    ]
    return fields.names(terms + [word for each in children.all(*_KEYWORDS) for word in text_in(each).split(",")])


def _attachment(element: Element) -> tuple[str, str, str]:
    return element.get("url") or element.get("href", ""), element.get("type", ""), element.get("length", "")
