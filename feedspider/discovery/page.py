"""Read a page: its feed candidates, and its links scored by how likely they are to lead to more."""

import re
from collections.abc import Callable

from feedspider.discovery import scoring
from feedspider.discovery.addresses import Look, is_narrow, look_of, unwrap
from feedspider.discovery.declared import declared_feeds
from feedspider.discovery.finds import SAYS_FEED, Candidate, Finds, Link, Way
from feedspider.discovery.guesses import add_guesses
from feedspider.discovery.markup import MAX_LINKS, Markup
from feedspider.discovery.words import Lead, lead_of
from feedspider.web.places import Place, place_of
from feedspider.web.platforms import SHARED_HOSTS
from feedspider.web.replies import Reply
from feedspider.web.text import untagged
from feedspider.web.urls import normalise, split

Anchors = list[tuple[str, str]]  # each an href and the whole element

# In a link's text, icon, class or tooltip.
_SAYS_FEED = re.compile(r"(?<![a-z])(?:rss|atom(?![a-z])|(?:news|web)?feed(?:icon)?(?![a-z])|xml\.(?:gif|png))|>xml<")
_HREF = re.compile(r"""href\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*)""")
_TOOLTIP = re.compile(r"""(?:alt|title|aria-label)=["']([^"']{1,80})""")
_QUOTED = re.compile(r"""['"]([^'"\s]+)['"]""")
_LISTS_BLOGS = re.compile(r"blogroll|links|friends")
_NOT_FEED_ENDING = re.compile(r"\.s?html?$")


def read_page(
    reply: Reply, *, first: bool = True, worth: int = 0, unseen: Callable[[Anchors], Anchors] = list
) -> Finds:
    """`first`: no other page of the site has been read. `worth`: the score of the link that led here.

    `unseen` drops anchors that earlier pages of the site have had, which is most of a menu.
    """
    page, place = Markup(reply.url, reply.body, reply.charset), place_of(reply.url)
    finds = Finds(refresh=page.refresh if page.refresh != reply.url else None, listing=_is_listing(page, worth))
    finds.candidates = declared_feeds(page, reply.headers.get("link", ""), keep_narrow=worth >= scoring.START)
    add_guesses(finds, page, place, first, declares=bool(finds.candidates))
    anchors, finds.truncated = page.anchors[:MAX_LINKS], page.truncated or len(page.anchors) > MAX_LINKS
    fresh = unseen(anchors)
    if finds.listing:
        _read_listing(finds, page, place, anchors, {href for href, _ in fresh})
    if fresh:
        _read_anchors(finds, page, place, fresh)
    for text in page.written_addresses() if finds.listing or unseen(page.written_hints()) else ():
        url = unwrap(text) or normalise(text)
        if url and (look := look_of(url)) is not Look.NEVER and (look is Look.FEED or finds.listing):
            _add_written(finds, url, look)
    finds.candidates = [each for each in finds.candidates if unseen([("/", " ".join(each))])]
    finds.links += [Link(url, scoring.HOME) for src in page.frames if (url := normalise(src, page.base))]
    if first and not place.platform and "/" not in place.site:
        finds.links.append(Link(split(reply.url)[0] + "/", scoring.HOME))
    return finds


def _is_listing(page: Markup, worth: int) -> bool:
    path = split(page.url)[1].partition("?")[0].lower()
    name = path.rstrip("/").removesuffix("/index.html").rpartition("/")[2]
    labels = [re.split(r" [|–—»:-] ", heading)[0] for heading in page.headings]
    lead = max(map(lead_of, (name, *labels)))
    # "Stay connected" may be about newsletters alone, and a link that says RSS may end at the front page.
    promised = path != "/" and (lead is Lead.SUBSCRIBE or worth == scoring.LISTING)
    return lead is Lead.FEEDS or (promised and page.speaks_of_feeds())


def _add_written(finds: Finds, url: str, look: Look) -> None:
    if look is Look.FEED or look is Look.DATA:
        finds.candidates.append(Candidate(url, Way.TEXT))
    elif _is_plausible(url):
        finds.candidates.append(Candidate(url, Way.TEXT, _family(url)))


def _is_plausible(url: str) -> bool:
    path, place = split(url)[1], place_of(url)
    return not (path == "/" or scoring.is_media(path) or _NOT_FEED_ENDING.search(path) or place.skipped)


def _family(url: str) -> str:
    """Addresses made by one template have one family."""
    address, _, query = url.partition("?")
    return address if query else re.sub(r"\d+", "0", address.rstrip("/").rpartition("/")[0])


def _read_listing(finds: Finds, page: Markup, place: Place, anchors: Anchors, fresh: set[str]) -> None:
    """On a page that lists feeds, every link that is not part of the site's menus may be one."""
    menus = set(page.detail["menus"])
    loose = page.detail["values"] + _QUOTED.findall(" ".join(page.detail["scripts"]))
    values = [(value, "") for value in loose[:MAX_LINKS] if value.startswith(("http", "/"))]
    for href, element in anchors + values:
        url = unwrap(href) or normalise(href, page.base)
        if not url or url == page.url or href in menus:
            continue
        look = look_of(url)
        if look is Look.FEED or look is Look.DATA:
            finds.candidates.append(Candidate(url, Way.LISTING))
        elif look is not Look.NEVER and (href in fresh or not element):
            says_feed = look is Look.EITHER or _says_feed(element)
            if _is_plausible(url) or (says_feed and not place_of(url).skipped and not scoring.is_media(url)):
                finds.candidates.append(Candidate(url, Way.LISTING, _family(url) + SAYS_FEED * says_feed))
                if place_of(url).site == place.site:
                    # If its family is given up, it still gets its turn as a page.
                    finds.links.append(Link(url, scoring.BASE + Lead.PEOPLE))


def _says_feed(element: str) -> bool:
    element = element[:1500].lower()
    if "rss" not in element and "feed" not in element and "atom" not in element and "xml" not in element:
        return False
    return _SAYS_FEED.search(_HREF.sub("", element)) is not None and len(untagged(element).split()) < 8


def _read_anchors(finds: Finds, page: Markup, place: Place, anchors: Anchors) -> None:
    introduced, siblings = page.after_rss(), dict[str, int]()
    home = split(page.url)[0] if place.site.partition("/")[0] not in SHARED_HOSTS else ""
    for href, element in anchors:
        href = href.strip()
        if not href or href[0] == "#":
            continue
        if wrapped := unwrap(href):
            if not is_narrow(wrapped):
                finds.candidates.append(Candidate(wrapped, Way.BUTTON))
            continue
        url = normalise(href, page.base)
        if not url or url == page.url:
            continue
        origin, path = split(url)
        look, target = look_of(url), place if origin == home else place_of(url)
        if look is Look.NEVER or scoring.is_media(path):
            continue
        says_feed = path != "/" and (_says_feed(element) or href.lower() in introduced)
        if look is Look.FEED or (look is Look.DATA and says_feed):
            if not is_narrow(url):
                finds.candidates.append(Candidate(url, Way.ANCHOR))
        elif target.skipped or (look is not Look.PAGE and is_narrow(url)):
            continue
        elif look is Look.DATA:
            if target.domain == place.domain and path.partition("?")[0].endswith(".xml"):
                finds.candidates.append(Candidate(url, Way.ANCHOR, _family(url)))
        elif look is Look.EITHER or says_feed:
            if target.site == place.site:  # it may well be a page, so it must fit in the cap
                finds.links.append(Link(url, scoring.LISTING - (0 if says_feed else 250), to_feeds=True))
            else:
                finds.candidates.append(Candidate(url, Way.ANCHOR, _family(url)))
                if look is Look.PAGE:
                    finds.links.append(Link(origin + "/", scoring.HOME))
        elif target.platform and target.site != place.site:
            blog = path.split("/")[1] if target.platform.folders else ""
            finds.links.append(Link(f"{origin}/{blog}/" if blog.isalnum() else f"{origin}/", scoring.HOME))
        elif path == "/":
            finds.links.append(Link(url, scoring.HOME))
        elif not scoring.is_trap(path):
            label = (
                untagged(element[:1500]).strip()[:100].lower() or " ".join(_TOOLTIP.findall(element[:1500])[:1]).lower()
            )
            points = scoring.score(path, label)
            if place.platform and target.site == place.site and not _worth_on_a_blog(path, points):
                continue
            # A hundred links into one folder must not crowd out the rest of the site.
            folder = url.rstrip("/").rpartition("/")[0]
            siblings[folder] = crowd = siblings.get(folder, 0) + 1
            points -= min(3 * crowd, 60) if folder != origin else 0
            if target.site != place.site:  # someone else's link is a recommendation
                points += Lead.PEOPLE
            to_feeds = lead_of(label) >= Lead.SUBSCRIBE
            finds.links.append(Link(url, max(points, 1), to_feeds))


def _worth_on_a_blog(path: str, points: int) -> bool:
    """A hosted blog's front page has its feeds and its blogroll, unless these have a page of their own."""
    return (
        path.count("/") <= 2
        and len(path) < 30
        and (points > scoring.BASE + Lead.NEWS or bool(_LISTS_BLOGS.search(path)))
    )
