"""Feeds that no link names: where the page's platform keeps them, and where most sites do."""

import re
from collections.abc import Sequence

from feedspider.model.finds import Candidate, Finds, Link, Way
from feedspider.read.pages.markup import Markup, positions_of
from feedspider.read.pages.relations import tag_relation
from feedspider.read.pages.scoring import EDITION
from feedspider.read.pages.words import BLOG_FOLDERS, NEWS_FOLDERS
from feedspider.web.places import Place
from feedspider.web.platforms import PLATFORMS, Platform
from feedspider.web.urls import normalise, split

# The commonest paths in a list of 43,000 real feeds. Servers add a missing final slash more readily than they drop one.
USUAL = ("feed", "feed.xml", "rss.xml", "index.xml", "atom.xml", "rss")
_MOST_SECTIONS = 3
_OTHER_LINKS_OF_A_CHOOSER = 5
FOR_COMMENTS = re.compile(r"/comments/(?:feed|default|atom|rss)|[?&]feed=comments|/comments\.(?:xml|atom|rss)")


def guess_feeds(page: Markup, place: Place, declared: Sequence[Candidate], first: bool, is_start: bool) -> Finds:
    """`first`: no other page of the site has been read. `is_start`: the user has named this page."""
    origin, path = split(page.url)
    if place.site.startswith("medium.com/"):
        return Finds(candidates=[Candidate(f"{origin}/feed/{place.site.partition('/')[2]}", Way.PLATFORM)])
    folder = _own_folder(path, place, is_start)
    blog = origin + folder if folder and (first or not declared) else ""
    root = _site_root(page.url, place) if first else ""
    usual = [] if place.platform else _feeds_under(blog, USUAL[:4], Way.GUESS) + _feeds_under(root, USUAL, Way.GUESS)
    if not declared and (wordpress := _wordpress_root(page)):
        return Finds(candidates=[Candidate(wordpress + "feed/", Way.PLATFORM)], guesses=usual)
    known = _platforms_feeds(page, place, [blog, root])
    if first and not declared and not folder:
        return Finds(candidates=known, guesses=usual)
    return Finds(guesses=known + usual, folder=blog if not declared else "")


def _platforms_feeds(page: Markup, place: Place, roots: list[str]) -> list[Candidate]:
    platform = platform_of(page, place) if any(roots) else None
    return [each for root in roots for each in _feeds_under(root, platform.feeds, Way.PLATFORM)] if platform else []


def section_feeds(page: Markup, links: Sequence[Link]) -> list[Candidate]:
    """Hugo makes a feed for each section, and many of its themes declare none of them."""
    if "hugo" not in page.generator:
        return []
    root = page.url.partition("?")[0].rpartition("/")[0] + "/"
    names = dict.fromkeys(link.url[len(root) :].partition("/")[0] for link in links if link.url.startswith(root))
    sections = [name for name in names if name.lower() in BLOG_FOLDERS | NEWS_FOLDERS][:_MOST_SECTIONS]
    return [Candidate(f"{root}{name}/index.xml", Way.PLATFORM) for name in sections]


def edition_feeds(links: Sequence[Link]) -> list[Candidate]:
    """Where the front page only asks for a language, each edition is a site, with the usual places of its own."""
    editions = list(dict.fromkeys(link.url for link in links if link.score == EDITION and link.url.endswith("/")))
    if len(links) > len(editions) + _OTHER_LINKS_OF_A_CHOOSER:
        return []
    return [each for root in editions[:_MOST_SECTIONS] for each in _feeds_under(root, USUAL[:4], Way.GUESS)]


def with_spares_marked(candidates: list[Candidate], page: Markup, place: Place) -> list[Candidate]:
    """The platform's rule tells which are other formats of an earlier one, and which hold comments."""
    platform = platform_of(page, place) if len(candidates) > 1 else None
    if not platform or not platform.endings:
        return candidates
    marked, first_forms = [], dict[tuple[str, str], str]()
    for candidate in candidates:
        stem = re.sub(platform.endings, "", split(candidate.url)[1])
        is_twin = first_forms.setdefault((split(candidate.url)[0], stem), candidate.url) != candidate.url
        marked.append(candidate._replace(spare=is_twin or FOR_COMMENTS.search(candidate.url) is not None))
    return marked


def _site_root(url: str, place: Place) -> str:
    """On a shared host, it has the tenant's path."""
    origin, path = split(url)
    tenant = path.split("/")[1 : place.site.count("/") + 1]
    return "/".join([origin, *tenant, ""])


def _feeds_under(root: str, paths: tuple[str, ...], way: Way) -> list[Candidate]:
    return [Candidate(root + path, way) for path in paths] if root else []


def _own_folder(path: str, place: Place, is_start: bool) -> str:
    """The folder that the page is in, if that may have a feed of its own."""
    segments = path.partition("?")[0].split("/")
    for depth, name in enumerate(segments[1:3], 2):
        if _holds_a_blog(name, place.platform):
            return "/".join(segments[:depth]) + "/"
    return "" if place.platform or place.is_tenant else _section(segments, is_start)


def _holds_a_blog(name: str, hosted: Platform | None) -> bool:
    return name.lower() in BLOG_FOLDERS or name.startswith("~") or bool(hosted and hosted.folders and name.isalnum())


def _section(segments: list[str], is_start: bool) -> str:
    """The page's own folder, if it is the front page of a newsroom or of what the user has named."""
    names = [name for name in segments if name and not name.startswith("index.")]
    if not 0 < len(names) <= 2 or "." in names[-1]:
        return ""
    return "/".join(["", *names, ""]) if is_start or names[-1].lower() in NEWS_FOLDERS else ""


def _wordpress_root(page: Markup) -> str | None:
    """WordPress names its API's root, which is the blog's, also where one host has many blogs."""
    api = wordpress_api(page)
    root = api.removesuffix("wp-json/") if api.endswith("/wp-json/") else ""
    return root if root and "public-api" not in root else None


def wordpress_api(page: Markup) -> str:
    tag = next((tag for tag in page.link_tags if "api.w.org" in tag), None)
    return (tag and normalise(tag_relation(tag).href, page.base)) or ""


def platform_of(page: Markup, place: Place) -> Platform | None:
    if place.platform:
        return place.platform
    for platform in PLATFORMS:
        if platform.generator and platform.generator in page.generator:
            return platform
    return next(
        (each for each in PLATFORMS if any(positions_of(marker, page.lower, 1) for marker in each.markers)), None
    )
