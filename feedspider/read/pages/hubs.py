"""Read a hub's page: stay in its listing and the releases that it lists, and take their outward links."""

import re

from feedspider.model.finds import Finds, Link
from feedspider.model.replies import Reply
from feedspider.read.pages import scoring
from feedspider.read.pages.markup import parse
from feedspider.web.places import place_of
from feedspider.web.urls import normalise, split

# A release has a longer number.
_PAGING = re.compile(r"(?:/all)?(?:(?:/[a-z]+)?/\d{1,3})?/?")


def is_hub_listing(path: str, listing: str) -> bool:
    """Whether `path` is a page of the listing, which each round reads anew. A release is read only once."""
    start = re.sub(r"(?:/\d{1,3})?/?$", "", listing.partition("?")[0])
    rest = path[len(start) :]
    return path.startswith(start) and (path == listing or "page" in rest or _PAGING.fullmatch(rest) is not None)


def read_hub(reply: Reply, listing: str) -> Finds:
    """`listing` is the path that the hub was seeded with."""
    section = "/".join(listing.partition("?")[0].split("/")[:2])
    page, site = parse(reply), place_of(reply.url).site
    links = []
    for href, _ in page.anchors:
        url = normalise(href, page.base)
        if not url or url == reply.url or (target := place_of(url)).skipped:
            continue
        origin, path = split(url)
        if scoring.is_media(path) or scoring.is_trap(path):
            continue
        if target.site != site:
            links.append(Link(origin + "/" if "/" not in target.site else url, scoring.HOME))
        elif is_hub_listing(path, listing):
            links.append(Link(url, scoring.BASE))
        elif path.startswith(section):
            links.append(Link(url, scoring.BASE if "?" in path else scoring.HOME))
    return Finds(links=links)
