"""Feeds that no link names: where the page's platform keeps them, and where most sites do."""

import re

from feedspider.discovery.finds import Candidate, Finds, Way
from feedspider.discovery.markup import Markup
from feedspider.discovery.words import BLOG_FOLDERS
from feedspider.web.places import Place
from feedspider.web.platforms import PLATFORMS, Platform
from feedspider.web.urls import normalise, split

# The commonest paths in a list of 43,000 real feeds. Servers add a missing final slash more readily than they drop one.
USUAL = ("feed", "feed.xml", "rss.xml", "index.xml", "atom.xml", "rss")
_WORDPRESS_API = re.compile(r"""([^\s"'<>=]{0,300}/)wp-json/""")


def add_guesses(finds: Finds, page: Markup, place: Place, first: bool, declares: bool) -> None:
    """`first` says that this is the first page read on its site; `declares`, that it has link tags for feeds."""
    origin, path = split(page.url)
    root = origin + "/" + "".join(part + "/" for part in path.split("/")[1 : place.site.count("/") + 1])
    if place.site.startswith("medium.com/"):
        finds.candidates.append(Candidate(f"{origin}/feed/{place.site.partition('/')[2]}", Way.PLATFORM))
        return
    folder = _blog_folder(path, place.platform)
    own_root = None if declares else _wordpress_root(page)
    if own_root:
        finds.candidates.append(Candidate(own_root + "feed/", Way.PLATFORM))
    if not first and (declares or not folder):
        return
    roots = [origin + folder] * bool(folder) + [root] * first
    if not own_root and (platform := place.platform or _platform_of(page)):
        usual = [Candidate(each + feed, Way.PLATFORM) for each in roots for feed in platform.feeds]
        (finds.candidates if first and not declares and not folder else finds.guesses).extend(usual)
    if not place.platform:
        finds.guesses += [
            Candidate(each + feed, Way.GUESS) for each in roots for feed in USUAL[: None if each == root else 4]
        ]


def _blog_folder(path: str, hosted: Platform | None) -> str:
    segments = path.partition("?")[0].split("/")
    for depth, name in enumerate(segments[1:3], 2):
        if name.lower() in BLOG_FOLDERS or name.startswith("~") or (hosted and hosted.folders and name.isalnum()):
            return "/".join(segments[:depth]) + "/"
    return ""


def _wordpress_root(page: Markup) -> str | None:
    """WordPress names its API's root, which is the blog's, also where one host has many blogs."""
    for tag in page.link_tags:
        if "api.w.org" in tag and (match := _WORDPRESS_API.search(tag)):
            url = normalise(match[1], page.base)
            return url if url and url.endswith("/") and "public-api" not in url else None
    return None


def _platform_of(page: Markup) -> Platform | None:
    for platform in PLATFORMS:
        if platform.generator and platform.generator in page.generator:
            return platform
    return next((each for each in PLATFORMS if any(marker in page.lower for marker in each.markers)), None)
