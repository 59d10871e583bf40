"""WordPress's API, which gives a page's posts with their exact dates and whole texts."""

import re

import msgspec

from feedspider.model.entries import MAX_ENTRIES, MAX_TITLE, WORDPRESS_API, Entry, ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.feeds import PAGE
from feedspider.model.replies import Reply
from feedspider.read.feeds.dates import moment_of
from feedspider.read.pages.guesses import wordpress_api
from feedspider.read.pages.markup import parse
from feedspider.web.html import text_of
from feedspider.web.text import decode
from feedspider.web.urls import absolute, split

_QUERY = "per_page=20&_fields=link,title,date_gmt,excerpt,content"
_TERM = re.compile(r"/wp/v2/(categories|tags)/(\d+)")


class _Html(msgspec.Struct):
    rendered: str = ""


class _Post(msgspec.Struct):
    link: str
    title: _Html
    date_gmt: str | None = None
    excerpt: _Html = msgspec.field(default_factory=_Html)
    content: _Html = msgspec.field(default_factory=_Html)


def posts_address(reply: Reply) -> str:
    """Empty unless the page announces the API."""
    if b"api.w.org" not in reply.body or not (api := wordpress_api(page := parse(reply))):
        return ""
    term = _TERM.search(" ".join(page.link_tags))
    return f"{api}wp/v2/posts{'&' if '?' in api else '?'}{_QUERY}" + (f"&{term[1]}={term[2]}" if term else "")


def read_posts(reply: Reply) -> ParsedFeed | Failure:
    try:
        posts = msgspec.json.decode(decode(reply.body, "utf-8"), type=list[_Post])[:MAX_ENTRIES]
    except (msgspec.DecodeError, RecursionError):
        return Failure.NOT_FEED
    entries = [_entry(post, url) for post in posts if (url := absolute(post.link, reply.url))]
    return ParsedFeed(PAGE, "", split(reply.url)[0] + "/", "", 0, entries, generator=WORDPRESS_API)


def _entry(post: _Post, url: str) -> Entry:
    title, issued = text_of(post.title.rendered)[:MAX_TITLE], moment_of(post.date_gmt or "")
    return Entry("", url, title, post.excerpt.rendered, issued, body_html=post.content.rendered, base=url)
