"""The crawler's terms, in words for a reader who has never run it."""

import re
from typing import NamedTuple

from feedspider.model.failures import Failure
from feedspider.model.finds import Way
from feedspider.model.rows import Verdict


class Term(NamedTuple):
    name: str
    meaning: str


OUTCOMES = {
    Verdict.FOUND: Term("feeds found", "It has a working feed."),
    Verdict.NONE: Term("no feed found", "The promising pages were read, and none led to a working feed."),
    Verdict.CAPPED: Term("partly searched", "The search reached its limit, so there may still be a feed."),
    Verdict.BLOCKED: Term("blocked", "It turned the crawler away, or the crawler was told to skip it."),
    Verdict.BARRED: Term("asks not to be read", "It asks crawlers to keep out of pages that the search needs."),
    Verdict.UNREACHABLE: Term("unreachable", "The site, or a part of it, could not be loaded."),
    Verdict.GONE: Term("gone", "It has closed, or its address is for sale."),
    Verdict.UNFINISHED: Term("unfinished", "The search of this site is not over."),
    Verdict.NOT_VISITED: Term("not visited", "It is on the list, and its turn has not come."),
    Verdict.HUB: Term("directory", "It was read only for its links to other sites."),
    Verdict.NO_ADDRESS: Term("no address", "The list gives no usable address for it."),
}
WAYS: dict[str, str] = {
    Way.LINK_TAG: "announced by page",
    Way.HEADER: "announced by server",
    Way.ANCHOR: "an ordinary link",
    Way.LISTING: "a site's list of feeds",
    Way.TEXT: "written in a page",
    Way.BUTTON: "a subscribe button",
    Way.OPML: "a subscription file",
    Way.PLATFORM: "a blog's usual address",
    Way.GUESS: "a guessed address",
    Way.CRAWL: "opened as a page",
    Way.HAND: "added by hand",
    Way.ARCHIVE: "a web archive",
    Way.SUBSTITUTE: "as a substitute",
}
AGES = {
    "past day": "up to a day",
    "past week": "1 to 7 days",
    "past month": "7 to 30 days",
    "past year": "30 days to a year",
    "older": "over a year",
}
POLLS = {"304": "site said: no change", "unchanged": "fetched, no change", "changed": "changed", "failed": "failed"}
LEFT_OUT = {
    "comments": "Feeds of readers' comments",
    "topic": "Topic feeds, which a site makes for every tag or folder",
    "substitutes": "Substitutes: pages and sitemaps followed in place of a feed",
    "archived": "Archived feeds: seen in a web archive, and not known to work today",
    "dead": "Dead feeds, which have stopped working",
    "retired": "Retired feeds, which their sites say are gone for good",
    "unverified": "Unverified feeds, which could not be fetched to be checked",
    "removed": "Feeds removed by hand",
}
GLOSSARY = (
    Term("feed", "A site's list of its latest entries (articles, posts or episodes), which a feed reader can follow."),
    Term("working", "It was fetched and proved to be a feed, and has not been given up since."),
    Term("crawler", "The program that went from page to page, looking for feeds."),
    Term("site", "One host name: news.example.org and example.org are two sites."),
    Term("group", "A kind of site, such as edu (education), gov (government), mil (military) or a blog service."),
    Term("active", "Its latest entry is at most a year old."),
    Term("stale", "Its latest entry is more than a year old."),
    Term("undated", "Its entries have no dates."),
    Term("empty", "It has no entries."),
    Term("failing", "The last check of the feed did not succeed."),
    Term("announced", "The site names the feed in a standard place, where feed readers look for it."),
    Term("substitute", "A news page or a sitemap (a site's index of its pages) to follow where there is no feed."),
    Term("robots.txt", "The file in which a site tells crawlers what they may read."),
    Term("OPML", "A file that lists feeds. Feed readers can import it."),
)

_CAUSES = {
    str(Failure.DNS): "its name was not found on the internet",
    str(Failure.TLS): "no secure connection could be made",
    str(Failure.HANDSHAKE): "a secure connection could not be agreed",
    str(Failure.OLD_TLS): "its encryption is too old",
    str(Failure.EXPIRED): "its security certificate is out of date",
    str(Failure.UNTRUSTED): "its security certificate is not trusted",
    str(Failure.WRONG_NAME): "its security certificate is for another site",
    str(Failure.TIMEOUT): "it took too long to answer",
    str(Failure.BARRED): "its rules for crawlers (robots.txt) forbid it",
    str(Failure.ROBOTS_DOWN): "its rules for crawlers (robots.txt) could not be read",
    str(Failure.PRIVATE): "it is on a network that the crawler may not enter",
    str(Failure.REDIRECTS): "it forwards from address to address without end",
    str(Failure.PARKED): "it is closed, or shows only a placeholder page",
    str(Failure.RATE_LIMITED): "it asked for fewer requests",
    str(Failure.IGNORED): "the crawler was set up to skip it",
    str(Failure.BLOCKLISTED): "it is on the crawler's list of sites to leave alone",
}
_PHRASES = _CAUSES | {
    "redirects to": "forwards to",
    "cap reached": "the limit was reached",
    "links left: dropped": "the other links were skipped",
    "links left": "links not followed",
    "links barred": "links that crawlers may not follow",
    "links or candidates": "links or possible feeds",
    "it bars an address": "crawlers may not read an address",
    "its pages are marked nofollow": "its pages ask crawlers not to follow their links",
    "more subdomains than are kept": "more sites under its name than are searched",
    "work is still queued": "pages are waiting to be read",
    "some of its work was set aside": "some pages were put off after repeated errors",
}
# The longest first, since one phrase may begin another.
_ANY_PHRASE = re.compile("|".join(map(re.escape, sorted(_PHRASES, key=len, reverse=True))))


def plain_cause(cause: str) -> str:
    return _CAUSES.get(cause, cause)


def plain_detail(detail: str) -> str:
    """A site's `detail` is put together from phrases, names and numbers. Only the phrases change."""
    return _ANY_PHRASE.sub(lambda found: _PHRASES[found[0]], detail)
