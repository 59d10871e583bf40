"""Turn a page's anchors into candidates and scored links, each by its role."""

import re
from collections.abc import Callable, Container

from feedspider.model.finds import Candidate, Finds, Link, Way
from feedspider.read.pages import scoring
from feedspider.read.pages.addresses import Look, look_of
from feedspider.read.pages.candidates import candidate_at, long_shot_at
from feedspider.read.pages.labels import labels_of
from feedspider.read.pages.markup import Anchor, Markup
from feedspider.read.pages.targets import Role, Target, classify
from feedspider.read.pages.words import Lead, lead_of
from feedspider.web.places import Place
from feedspider.web.urls import split

Found = list[Candidate | Link]

_LISTS_BLOGS = re.compile(r"blogroll|links|friends")


def read_anchors(anchors: list[Anchor], page: Markup, here: Place, introduced: Container[str]) -> Finds:
    found: Found = []
    pages = []  # scored together, since each lowers the score of the next in its folder
    for anchor in anchors:
        target = classify(anchor, page, here, introduced)
        if target is None:
            continue
        if target.role is Role.PAGE:
            pages.append(target)
        else:
            found += _HANDLERS[target.role](target, here)
    return Finds(
        candidates=[each for each in found if isinstance(each, Candidate)],
        links=[each for each in found if isinstance(each, Link)] + _scored(pages, here),
    )


def _button(target: Target, here: Place) -> Found:
    return [candidate_at(target.written, Way.BUTTON)]


def _feed(target: Target, here: Place) -> Found:
    return [candidate_at(target.written, Way.ANCHOR)]


def _data(target: Target, here: Place) -> Found:
    return [long_shot_at(target.written, Way.ANCHOR)]


def _feed_or_listing(target: Target, here: Place) -> Found:
    if target.place.site == here.site:  # it may well be a page, so it must fit in the cap
        return [Link(target.url, scoring.LISTING - (0 if target.says_feed else 250), to_feeds=True)]
    found: Found = [long_shot_at(target.written, Way.ANCHOR)]
    if look_of(target.url) is Look.PAGE:
        found.append(Link(split(target.url)[0] + "/", scoring.HOME))
    return found


def _hosted_blog(target: Target, here: Place) -> Found:
    origin, platform = split(target.url)[0], target.place.platform
    blog = target.path.split("/")[1] if platform and platform.folders else ""
    return [Link(f"{origin}/{blog}/" if blog.isalnum() else f"{origin}/", scoring.HOME)]


def _front_page(target: Target, here: Place) -> Found:
    return [Link(target.url, scoring.HOME)]


_HANDLERS: dict[Role, Callable[[Target, Place], Found]] = {
    Role.BUTTON: _button,
    Role.FEED: _feed,
    Role.DATA: _data,
    Role.FEED_OR_LISTING: _feed_or_listing,
    Role.HOSTED_BLOG: _hosted_blog,
    Role.FRONT_PAGE: _front_page,
}


def _scored(pages: list[Target], here: Place) -> list[Link]:
    if here.platform:
        pages = [each for each in pages if each.place.site != here.site or _is_near_the_top(each.path)]
    links = []
    crowds: dict[str, int] = {}
    for target, label in zip(pages, labels_of([each.element for each in pages]), strict=True):
        points = scoring.score(target.path, label)
        if target.place.site != here.site:  # someone else's link is a recommendation
            points += Lead.PEOPLE
        elif here.platform and not _is_worth_it_on_a_blog(target.path, points):
            continue
        elif here.platform:
            points = scoring.HOME if _LISTS_BLOGS.search(target.path + label) else scoring.DULL
        folder = target.url.rstrip("/").rpartition("/")[0]
        if folder.count("/") > 2:
            crowds[folder] = crowd = crowds.get(folder, 0) + 1
            points -= scoring.crowding(crowd)
        links.append(Link(target.url, max(points, 1), lead_of(label) >= Lead.SUBSCRIBE))
    return links


def _is_near_the_top(path: str) -> bool:
    return path.count("/") <= 2 and len(path) < 30


def _is_worth_it_on_a_blog(path: str, points: int) -> bool:
    """A hosted blog's front page has its feeds and its blogroll, unless these have a page of their own."""
    return points > scoring.BASE + Lead.NEWS or _LISTS_BLOGS.search(path) is not None
