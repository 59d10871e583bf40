"""What kind of feed this is, in what language, and whether its titles say anything."""

import re

import pycld2

from feedspider.discovery.words import COMMENTS
from feedspider.feeds.document import ParsedFeed

_COMMENT_ADDRESS = re.compile(
    r"/comments/(?:feed|default|rss|atom)|feed=comments|/comments?\.(?:xml|rss|atom)|/feeds?/comments"
)
_COMMENT_TITLE = re.compile(
    rf"^(?:{COMMENTS}) (?:on:|for |zu:|für |sur :|pour |en:|para |per |op:|voor |till:|för )", re.I
)
_COMMENT_LINK = re.compile(r"showComment=|/comment-page-\d|#(?:comment|c)-?\d")
_COMMENT_ENTRY = re.compile(r"^(?:Comment on .* by |By: |Re: |Von: |Par : |Por: )")
_EVENTS = re.compile(r"(?<![a-z])(?:events?|calendar|kalender|veranstaltungen|agenda|eventos|événements)(?![a-z])")
_CODE = re.compile(r"([a-z]{2,3})(?:$|[-_,; ])")
_NO_LANGUAGE = frozenset({"un", "und", "xx", "xxx", "zxx", "mul"})
_SPELLINGS = {"iw": "he", "jp": "ja", "cn": "zh", "eng": "en", "ger": "de", "deu": "de", "fre": "fr", "spa": "es"}
_PLACEHOLDERS = frozenset({"untitled", "no title", "(no title)", "(untitled)", "title", "item", "new item"})


def kind_of(feed: ParsedFeed, url: str, now: float) -> str:
    entries = feed.entries

    def most(count: int) -> bool:
        return count * 2 > len(entries)

    if _COMMENT_ADDRESS.search(url.lower()) or _COMMENT_TITLE.match(feed.title):
        return "comments"
    if most(sum(bool(_COMMENT_LINK.search(e.url + e.id) or _COMMENT_ENTRY.match(e.title)) for e in entries)):
        return "comments"
    if most(sum(entry.audio for entry in entries)):
        return "podcast"
    if most(sum(entry.event or entry.published > now + 86400 for entry in entries)):
        return "events"
    named = _EVENTS.search(feed.title.lower()) and _EVENTS.search(url.lower())
    return "events" if named and "news" not in feed.title.lower() else "posts"


def language_of(feed: ParsedFeed) -> str:
    """The primary subtag of the declared language, else of the detected one, else nothing."""
    code = _CODE.match(feed.language.strip().lower())
    if not code or code[1] in _NO_LANGUAGE:
        sample = " ".join([feed.title, *(f"{entry.title} {entry.summary[:300]}" for entry in feed.entries[:20])])
        reliable, _, guesses = pycld2.detect("".join(filter(str.isprintable, sample)), isPlainText=True)
        code = _CODE.match(guesses[0][1]) if reliable else None
    return _SPELLINGS.get(code[1], code[1]) if code and code[1] not in _NO_LANGUAGE else ""


def has_titles(feed: ParsedFeed) -> bool:
    """Whether most entries have a title of their own, in words. An empty feed gets the benefit of the doubt."""
    titles = [entry.title.lower() for entry in feed.entries[:50]]
    worded = [title for title in titles if sum(map(str.isalpha, title)) > 1 and title not in _PLACEHOLDERS]
    return len(worded) * 2 >= len(titles) and (len(titles) < 3 or len(set(worded)) > 1)
