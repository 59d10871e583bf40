"""Feeds that no link names: where the page's platform keeps them, and where most sites do."""

from feedspider.model.finds import Candidate, Finds, Way
from feedspider.read.pages.markup import Markup
from feedspider.read.pages.relations import tag_relation
from feedspider.read.pages.words import BLOG_FOLDERS
from feedspider.web.places import Place
from feedspider.web.platforms import PLATFORMS, Platform
from feedspider.web.urls import normalise, split

# The commonest paths in a list of 43,000 real feeds. Servers add a missing final slash more readily than they drop one.
USUAL = ("feed", "feed.xml", "rss.xml", "index.xml", "atom.xml", "rss")


def guess_feeds(page: Markup, place: Place, first: bool, declares: bool) -> Finds:
    """`first` says that this is the first page read on its site; `declares`, that it has link tags for feeds."""
    origin, path = split(page.url)
    if place.site.startswith("medium.com/"):
        return Finds(candidates=[Candidate(f"{origin}/feed/{place.site.partition('/')[2]}", Way.PLATFORM)])
    folder = _blog_folder(path, place.platform)
    blog = origin + folder if folder and (first or not declares) else ""
    root = _site_root(page.url, place) if first else ""
    usual = [] if place.platform else _feeds_under(blog, USUAL[:4], Way.GUESS) + _feeds_under(root, USUAL, Way.GUESS)
    if not declares and (wordpress := _wordpress_root(page)):
        return Finds(candidates=[Candidate(wordpress + "feed/", Way.PLATFORM)], guesses=usual)
    known = _platform_feeds(page, place, blog, root)
    if first and not declares and not folder:
        return Finds(candidates=known, guesses=usual)
    return Finds(guesses=known + usual)


def _site_root(url: str, place: Place) -> str:
    """On a shared host, it has the tenant's path."""
    origin, path = split(url)
    tenant = path.split("/")[1 : place.site.count("/") + 1]
    return "/".join([origin, *tenant, ""])


def _feeds_under(root: str, paths: tuple[str, ...], way: Way) -> list[Candidate]:
    return [Candidate(root + path, way) for path in paths] if root else []


def _platform_feeds(page: Markup, place: Place, blog: str, root: str) -> list[Candidate]:
    if not blog and not root:
        return []
    platform = place.platform or _platform_of(page)
    paths = platform.feeds if platform else ()
    return _feeds_under(blog, paths, Way.PLATFORM) + _feeds_under(root, paths, Way.PLATFORM)


def _blog_folder(path: str, hosted: Platform | None) -> str:
    segments = path.partition("?")[0].split("/")
    for depth, name in enumerate(segments[1:3], 2):
        if name.lower() in BLOG_FOLDERS or name.startswith("~") or (hosted and hosted.folders and name.isalnum()):
            return "/".join(segments[:depth]) + "/"
    return ""


def _wordpress_root(page: Markup) -> str | None:
    """WordPress names its API's root, which is the blog's, also where one host has many blogs."""
    for tag in page.link_tags:
        if "api.w.org" not in tag:
            continue
        root, api, _ = tag_relation(tag).href.rpartition("/wp-json/")
        if api:
            url = normalise(root + "/", page.base)
            return url if url and url.endswith("/") and "public-api" not in url else None
    return None


def _platform_of(page: Markup) -> Platform | None:
    for platform in PLATFORMS:
        if platform.generator and platform.generator in page.generator:
            return platform
    return next((each for each in PLATFORMS if any(marker in page.lower for marker in each.markers)), None)
