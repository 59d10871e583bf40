"""Classify one anchor: where it points, and what is likely to be there."""

from collections.abc import Container
from dataclasses import dataclass
from enum import Enum, auto

from feedspider.read.pages import labels, scoring
from feedspider.read.pages.addresses import Look, is_narrow, look_of, unwrap_as_written
from feedspider.read.pages.markup import Anchor, Markup
from feedspider.web.places import Place, place_at
from feedspider.web.urls import absolute, split, without_noise


class Role(Enum):
    BUTTON = auto()  # a feed inside a `feed:` address or a reader's subscribe button
    FEED = auto()
    DATA = auto()  # an XML file of the same domain
    FEED_OR_LISTING = auto()
    HOSTED_BLOG = auto()  # any page of another blog on a platform
    FRONT_PAGE = auto()
    PAGE = auto()


@dataclass(slots=True)
class Target:
    role: Role
    written: str  # absolute, but with any session id
    url: str
    path: str
    place: Place
    says_feed: bool
    element: str


def classify(anchor: Anchor, page: Markup, here: Place, introduced: Container[str]) -> Target | None:
    """None if it is not worth a request. `introduced` has the hrefs that the word RSS comes just before."""
    href, element = anchor
    href = href.strip()
    if not href or href[0] == "#":
        return None
    wrapped = unwrap_as_written(href)
    written = wrapped or absolute(href, page.base)
    if not written:
        return None
    url = without_noise(written)
    origin, path = split(url)
    place = place_at(origin, path)
    if wrapped:
        return None if is_narrow(url) else Target(Role.BUTTON, written, url, path, place, True, element)
    if url == page.url or scoring.is_media(path):
        return None
    says_feed = path != "/" and (href in introduced or labels.says_feed(element))
    look = look_of(url)
    if look is Look.PAGE:
        role = _role_of_page(path, place, here, says_feed)
    else:
        role = _role_of_feed_like(url, look, place, here, says_feed)
    return Target(role, written, url, path, place, says_feed, element) if role else None


def _role_of_page(path: str, place: Place, here: Place, says_feed: bool) -> Role | None:
    if place.skipped:
        return None
    if says_feed:
        return Role.FEED_OR_LISTING
    if place.platform and place.site != here.site:
        return Role.HOSTED_BLOG
    if path == "/":
        return Role.FRONT_PAGE
    return None if scoring.is_trap(path) else Role.PAGE


def _role_of_feed_like(url: str, look: Look, place: Place, here: Place, says_feed: bool) -> Role | None:
    if look is Look.NEVER or is_narrow(url):
        return None
    if look is Look.FEED or (look is Look.DATA and says_feed):
        return Role.FEED
    if place.skipped:
        return None
    if look is Look.EITHER:
        return Role.FEED_OR_LISTING
    is_own_xml = place.domain == here.domain and url.partition("?")[0].endswith(".xml")
    return Role.DATA if is_own_xml else None
