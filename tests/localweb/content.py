"""Pages and feeds to serve."""

import json
import time
import zlib
from datetime import UTC, datetime
from email.utils import formatdate
from html import escape

from tests.localweb.server import Answer


def a(href, text="more"):
    return f'<a href="{escape(href)}">{text}</a>'


def link(href, title="", kind="application/rss+xml"):
    return f'<link rel="alternate" type="{kind}" title="{escape(title)}" href="{escape(href)}">'


def page(*parts, title="Home"):
    head = f'<meta charset="utf-8"><title>{title}</title>'
    return f"<!DOCTYPE html><html><head>{head}</head><body>{' '.join(parts)}</body></html>"


def redirect(to, status=301):
    return Answer(status=status, headers={"Location": to})


def _iso(moment):
    return datetime.fromtimestamp(moment, UTC).isoformat()


class Blog:
    """One stream of entries, which can be served in any format and can grow."""

    def __init__(self, home, title="A blog", entries=10, language="en", age=86400, gap=86400):
        self.home, self.title, self.language, self.entries = home, title, language, []
        for number in range(entries):
            self.publish(when=time.time() - age - (entries - number - 1) * gap)

    def publish(self, title=None, when=None):
        number = len(self.entries)
        url = f"{self.home}{zlib.crc32(self.title.encode())}-post-{number}"
        self.entries.insert(0, (url, title or f"Post {number} of {self.title}", int(when or time.time())))
        return url

    def text(self, form="rss", size=10):
        entries, title = self.entries[:size], escape(self.title)
        if form == "json":
            items = [{"id": url, "url": url, "title": name, "date_published": _iso(at)} for url, name, at in entries]
            head = {"version": "https://jsonfeed.org/version/1.1", "title": self.title, "home_page_url": self.home}
            return json.dumps(head | {"items": items})
        if form == "atom":
            items = "".join(
                f"<entry><id>tag:example,2020:{zlib.crc32(url.encode())}</id><title>{escape(name)}</title>"
                f'<link href="{url}"/><updated>{_iso(at)}</updated></entry>'
                for url, name, at in entries
            )
            head = f'<title>{title}</title><link href="{self.home}"/>'
            return f'<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{self.language}">{head}{items}</feed>'
        items = "".join(
            f"<item><title>{escape(name)}</title><pubDate>{formatdate(at, usegmt=True)}</pubDate>"
            + (
                f"<link>http://feedproxy.google.com/~r/x/{at}</link><feedburner:origLink>{url}</feedburner:origLink>"
                if form == "burned"
                else f"<link>{url}</link><guid>{url}</guid>"
            )
            + f"<description>&lt;p&gt;About {escape(escape(name))}.&lt;/p&gt;</description></item>"
            for url, name, at in entries
        )
        return (
            '<?xml version="1.0"?><rss version="2.0" xmlns:feedburner="http://rssnamespace.org/feedburner/ext/1.0">'
            f"<channel><title>{title}</title><link>{self.home}</link><language>{self.language}</language>{items}"
            "</channel></rss>"
        )

    def route(self, form="rss", size=10):
        """Answers 304 to its own ETag."""

        def answer(hit):
            etag = f'"{form}-{len(self.entries)}"'
            if hit.headers.get("if-none-match") == etag:
                return Answer(status=304, headers={"ETag": etag})
            return Answer(self.text(form, size), headers={"ETag": etag, "Content-Type": "application/xml"})

        return answer


def add_blog(web, origin, *body, title=None):
    """A site whose front page declares one feed, at /feed."""
    blog = Blog(origin + "/", title or origin.partition("://")[2])
    web.routes[origin + "/"] = page(link("/feed"), *body)
    web.routes[origin + "/feed"] = blog.route()
    return blog


def add_pages(web, origin, count, *body):
    """A site of `count` pages besides the front page, which links to them all."""
    web.routes[origin + "/"] = page(*(a(f"/p{number}") for number in range(count)), *body)
    web.routes |= {f"{origin}/p{number}": page() for number in range(count)}
