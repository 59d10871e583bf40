"""Read a hub's page: stay in its listing and the releases that it lists, and take their outward links."""

from feedspider.model.finds import Finds, Link
from feedspider.read.pages import scoring
from feedspider.read.pages.markup import parse
from feedspider.web.places import place_of
from feedspider.web.replies import Reply
from feedspider.web.urls import normalise, split


def read_hub(reply: Reply, listing: str) -> Finds:
    """`listing` is the path that the hub was seeded with, and a fragment that names the round.

    The listing's further pages get that fragment too, so each round reads them anew, but a release only once.
    """
    start, _, round_name = listing.partition("#")
    start = start.partition("?")[0]
    section = "/".join(start.split("/")[:2])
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
        elif path.startswith(start) and ("page" in path[len(start) :] or path == start):
            links.append(Link(f"{url}#{round_name}", scoring.BASE))
        elif path.startswith(section):
            links.append(Link(url, scoring.BASE if "?" in path else scoring.HOME))
    return Finds(links=links)
