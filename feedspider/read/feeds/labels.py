"""What kind of feed this is, in what language, and whether its titles say anything."""

import re

from feedspider.model.entries import ParsedFeed
from feedspider.model.feeds import Kind
from feedspider.read.feeds.comments import is_comments

_EVENTS = re.compile(r"(?<![a-z])(?:events?|calendar|kalender|veranstaltungen|agenda|eventos|événements)(?![a-z])")
_PLACEHOLDERS = frozenset({"untitled", "no title", "(no title)", "(untitled)", "title", "item", "new item"})


def kind_of(feed: ParsedFeed, url: str, now: float) -> Kind:
    entries = feed.entries

    def most(count: int) -> bool:
        return count * 2 > len(entries)

    if is_comments(feed, url):
        return Kind.COMMENTS
    if most(sum(entry.audio for entry in entries)):
        return Kind.PODCAST
    if most(sum(entry.event or entry.published > now + 86400 for entry in entries)):
        return Kind.EVENTS
    named = _EVENTS.search(feed.title.lower()) and _EVENTS.search(url.lower())
    return Kind.EVENTS if named and "news" not in feed.title.lower() else Kind.POSTS


def has_titles(feed: ParsedFeed) -> bool:
    """Whether most entries have a title of their own, in words. An empty feed gets the benefit of the doubt."""
    titles = [entry.title.lower() for entry in feed.entries[:50]]
    worded = [title for title in titles if sum(map(str.isalpha, title)) > 1 and title not in _PLACEHOLDERS]
    return len(worded) * 2 >= len(titles) and (len(titles) < 3 or len(set(worded)) > 1)
