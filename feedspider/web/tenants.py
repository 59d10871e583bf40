"""The folder that an address stands for, where organisations share a host."""

import re

from feedspider.web.places import place_of
from feedspider.web.urls import split

WHOLE_HOST = "/"

_LANGUAGE = re.compile(
    r"(?:af|am|ar|az|be|bg|bn|bs|ca|cn|cs|cy|cz|da|de|dk|el|en|es|et|eu|fa|fi|fr|ga|gl|gr|he|hi|hr|hu|hy|id|is|it|ja"
    r"|jp|ka|kk|km|ko|kr|lt|lv|mk|mn|ms|mt|nb|ne|nl|nn|no|pl|pt|ro|ru|se|si|sk|sl|sq|sr|sv|sw|ta|th|tr|tw|ua|uk|ur|us"
    r"|uz|vi|zh)(?:[-_][a-z]{2,4})?|eng|fra|fre|deu|ger|spa|esp|ita|por|rus|ara|english|francais|french|deutsch"
    r"|espanol|spanish|italiano|portugues|chinese|arabic|international"
)
# Pages that any site has, and that name no organisation.
_ANY_SITES = frozenset(
    """
    home homepage index default main start startseite welcome front accueil inicio portada portal web site pages public
    html cms wps about about-us contact contact-us
    """.split()
)
_HOLDS_ARTICLES = frozenset("news blog post posts article articles story stories press press-releases node p".split())
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}")


def folder_of(url: str) -> str:
    """In lower case and between slashes. A language, a front page or an article stands for the folder that holds it."""
    place = place_of(url)
    if place.is_tenant or (place.platform and not place.platform.folders):
        return WHOLE_HOST
    segments = _above_any_article([each for each in path_of(url).split("/") if each])
    while segments and _names_nobody(segments[-1]):
        segments.pop()
    return "/".join(["", *segments, ""])


def path_of(url: str) -> str:
    """In the form that a folder is the start of."""
    return split(url)[1].partition("?")[0].lower().rstrip("/") + "/"


def is_language(segment: str) -> bool:
    return _LANGUAGE.fullmatch(segment) is not None


def _names_nobody(segment: str) -> bool:
    return "." in segment or segment in _ANY_SITES or is_language(segment)


def _above_any_article(segments: list[str]) -> list[str]:
    for at, segment in enumerate(segments):
        if _YEAR.fullmatch(segment) or (
            segment in _HOLDS_ARTICLES and not "".join(segments[at + 1 :] or "a").isalpha()
        ):
            return segments[:at]
    return segments
