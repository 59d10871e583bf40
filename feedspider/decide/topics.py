"""Which feeds are topics: those that a generator makes for each term or folder."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from feedspider.decide.identity import plain_title
from feedspider.decide.marks import Mark, unpack_marks
from feedspider.model.feeds import Feed, Kind, Sign, polling_of
from feedspider.read.pages.words import TERM_FOLDERS, Lead, lead_of
from feedspider.web.tenants import WHOLE_HOST, folder_of, is_language, path_of
from feedspider.web.urls import split

SIBLINGS_OF_A_FAMILY = 3

_FOR_A_TERM = re.compile(
    rf"/(?:{TERM_FOLDERS})/.|/(?:19|20)\d\d/(?:\d\d/)*(?:index\.xml|feed/?)$|[?&](?:cat|tag|author|category_name)=.*feed="
    r"|[?&]feed=.*&(?:cat|tag|author|category_name)=|/feeds/posts/\w+/-/"
)
_IN_A_FOLDER = re.compile(r"(.*/)([^/?]+)/((?:index|feed|rss|atom)\.(?:xml|rss|atom|json)|(?:feed|rss|atom)/?)")
_MADE_UNASKED = ("index.xml", "feed", "feed/")  # by Hugo and by WordPress
_MAY_BE_QUIET = re.compile(
    r"alert|warn|emergenc|recall|closure|outage|incident|advisor|notice|status|vacanc|jobs|tender"
)


class InFolder(NamedTuple):
    parent: str
    name: str
    file: str


def _in_folder(url: str) -> InFolder | None:
    """None for the feed of a site or of its edition."""
    match = _IN_A_FOLDER.fullmatch(split(url)[1].lower())
    if not match or is_language(match[2]) or match[2] in ("feed", "feeds", "rss", "index.php"):
        return None
    return InFolder(*match.groups())


def family_of(url: str) -> str:
    """What it shares with its siblings. Hugo's sections, which lie at the top, are a publisher's own choice."""
    path = split(url)[1].lower()
    if term := _FOR_A_TERM.search(path):
        return term[0][:-1]
    folder = _in_folder(url)
    if not folder or (folder.file == "index.xml" and folder_of(split(url)[0] + folder.parent) == WHOLE_HOST):
        return ""
    return f"{folder.parent}*/{folder.file.rstrip('/')}"


def is_for_a_term(url: str) -> bool:
    return _FOR_A_TERM.search(split(url)[1].lower()) is not None


def family_to_give_up(url: str) -> str:
    """Empty if its own name says that it may be more than its siblings are."""
    folder = _in_folder(url)
    is_telling = folder and not is_for_a_term(url) and _says_news(folder)
    return "" if is_telling else family_of(url)


def _says_news(folder: InFolder) -> bool:
    return folder.parent.count("/") <= 2 and bool(
        lead_of(folder.name) >= Lead.NEWS or _MAY_BE_QUIET.search(folder.name)
    )


def is_named_by(page: str, url: str) -> bool:
    """Whether a user who names this page means this feed, and not just the site."""
    path = path_of(page)
    return bool(
        _FOR_A_TERM.search(path) or (folder_of(page) != WHOLE_HOST and path_of(url).startswith(folder_of(page)))
    )


def _sign_of(feed: Feed, others: Sequence[Feed]) -> Sign | None:
    """`others` are some of the site's feeds."""
    if feed.kind is Kind.COMMENTS or feed.is_substitute:
        return None
    is_an_empty_edition = not polling_of(feed).seen.held and any(map(is_language, path_of(feed.url).split("/")))
    if is_for_a_term(feed.url) or is_an_empty_edition:
        return Sign.CLEAR
    folder = _in_folder(feed.url)
    if not folder or _says_news(folder) or feed.kind is not Kind.POSTS:
        return None
    return _sign_in_folder(feed, folder, others)


def _sign_in_folder(feed: Feed, folder: InFolder, others: Sequence[Feed]) -> Sign | None:
    if not polling_of(feed).oldest and folder.file in _MADE_UNASKED and not _MAY_BE_QUIET.search(feed.title.lower()):
        return Sign.CLEAR
    if not family_of(feed.url) or not any(_is_part_of(feed, other) for other in others):
        return None
    is_wordpress = folder.file.startswith("feed") and "." not in folder.file  # it has no sections but categories
    return Sign.CLEAR if is_wordpress else Sign.SUBSET


def _is_part_of(feed: Feed, whole: Feed) -> bool:
    """Whether the whole lies above it, and has its entries as far back as the whole goes."""
    above = _in_folder(whole.url)
    if (
        whole.topic_sign
        or whole.is_substitute
        or (above and not path_of(feed.url).startswith(f"{above.parent}{above.name}/"))
    ):
        return False
    names = set(map(_name, unpack_marks(polling_of(whole).seen.marks)))
    is_shared = [_name(mark) in names for mark in unpack_marks(polling_of(feed).seen.marks)]
    if not any(is_shared):
        return feed.last_entry < polling_of(whole).oldest and plain_title(whole.title) in plain_title(feed.title)
    has_older_ones = polling_of(feed).oldest < polling_of(whole).oldest
    return all(is_shared) or (has_older_ones and is_shared == sorted(is_shared, reverse=True))


def _name(mark: Mark) -> tuple[int, int]:
    return mark.link, mark.title


def sorted_in(feed: Feed, beside: Sequence[Feed]) -> tuple[Feed, list[Feed]]:
    """A new feed with its kind, and those of the site's other feeds that it shows to be topics."""
    others = [other for other in beside if other.polling and other.id != feed.id]
    feed = replace(feed, topic_sign=_sign_of(feed, others))
    found = _topics_among([feed, *others])
    return as_topic(feed) if feed in found else feed, [each for each in found if each is not feed]


def _topics_among(feeds: Sequence[Feed]) -> list[Feed]:
    """Those of a site's feeds that are not yet known as the topics that they are."""
    if not any(feed.is_listed and not feed.topic_sign for feed in feeds):
        return []
    families = [family_of(feed.url) for feed in feeds if feed.topic_sign]

    def is_topic(feed: Feed) -> bool:
        is_in_a_family = feed.topic_sign and families.count(family_of(feed.url)) >= SIBLINGS_OF_A_FAMILY
        return bool(feed.topic_sign is Sign.CLEAR or is_in_a_family)

    return [feed for feed in feeds if feed.kind is not Kind.TOPIC and not feed.is_chosen and is_topic(feed)]


def as_topic(feed: Feed) -> Feed:
    return feed if feed.is_chosen else replace(feed, kind=Kind.TOPIC)
