"""Sites that have no feed, through the real commands."""

import gzip
import json
import time

import feedparser
import pytest

from tests.localweb.content import Blog, a, link, page
from tests.localweb.server import Answer

A, ROUND = "http://a.gov", "poll --once --force -s FEEDSPIDER_CHECK_LINKS=off"
MENU = "<nav>" + "".join(a(f"/{name}", name.title()) for name in ("about", "news", "contact")) + "</nav>"


def title(number):
    return f"The agency opens bridge number {number} to all traffic"


def day(number):
    return time.strftime("%Y-%m-%d", time.gmtime(time.time() - (20 - number) * 86400))


def newsroom(top, count=6, folder="news", dated=True, head=""):
    def card(number):
        date = f"<time>{day(number)}</time>" if dated else ""
        return f"<li><h3>{a(f'/{folder}/bridge-no-{number}', title(number))}</h3>{date}<p>On {'x' * number}.</p></li>"

    return page(head, MENU, "<main><h1>News</h1><ul>", *map(card, range(top, top - count, -1)), "</ul></main>")


def news_sitemap(top):
    rows = "".join(
        f"<url><loc>{A}/news/bridge-no-{number}</loc><n:news><n:title>{title(number)}</n:title>"
        f"<n:publication_date>{day(number)}</n:publication_date></n:news></url>"
        for number in range(top - 3, top + 1)
    )
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="urn:news">{rows}</urlset>'


def recorded(fs):
    return [int(row["url"].rpartition("-")[2]) for row in fs.rows("entries")]


@pytest.fixture
def followed(fs, web):
    web.routes |= {A + "/": page(MENU), A + "/news": newsroom(18)}
    assert "1 site with no feed can be followed" in fs(f"find {A}").stderr
    assert fs.sites()["a.gov"]["substitute"] == A + "/news" and not fs.feeds("--substitutes")
    assert fs(f"find {A} --substitutes").stdout == ""


def test_a_newsroom_is_followed_like_a_feed_but_listed_apart(fs, web, followed):
    web.routes[A + "/news"] = newsroom(20)
    for _ in range(2):
        fs(ROUND)
    assert recorded(fs) == [19, 20] and fs.sites()["a.gov"]["outcome"] == "none"
    assert not fs.feeds() and "a.gov" not in fs("export --everything --format opml").stdout
    assert fs.feeds("--substitutes")[A + "/news"]["format"] == "page" and len(fs.rows(f"read --from {A}")) == 6


def test_a_redesign_brings_no_old_articles_and_a_lost_list_is_sought_again(fs, web, followed):
    web.routes[A + "/news"] = newsroom(18, count=15, folder="stories", dated=False)
    fs(ROUND)
    web.routes |= {
        A + "/news": page(MENU),
        A + "/": page(a("/press", "Press")),
        A + "/press": newsroom(19, folder="stories"),
    }
    fs(ROUND)
    assert recorded(fs) == [19] and list(fs.feeds("--substitutes")) == [A + "/press"]


def test_a_site_that_gains_a_feed_moves_to_it_with_no_repeat_or_loss(fs, web, followed):
    blog, before = Blog(A + "/", entries=0), fs.feeds("--substitutes")[A + "/news"]["id"]
    blog.entries = [(f"{A}/news/bridge-no-{n}", title(n), int(time.time()) - 100 + n) for n in range(20, 10, -1)]
    web.routes |= {A + "/news": newsroom(19, head=link("/feed.xml")), A + "/feed.xml": blog.route()}
    for _ in range(2):
        fs(ROUND)
    assert recorded(fs) == [19, 20] and fs.feeds()[A + "/feed.xml"]["id"] == before and not fs.feeds("--substitutes")


def test_a_news_sitemap_is_found_through_robots_txt_and_an_index(fs, web):
    children = "".join(f"<sitemap><loc>{A}/{name}</loc></sitemap>" for name in ("pages.xml", "news.xml.gz"))
    web.routes |= {A + "/": page(MENU), A + "/news": newsroom(18), A + "/robots.txt": f"Sitemap: {A}/all.xml"}
    web.routes[A + "/all.xml"] = f"<sitemapindex>{children}</sitemapindex>"
    web.routes[A + "/news.xml.gz"] = gzip.compress(news_sitemap(18).encode())
    fs(f"find {A} --substitutes")
    web.routes[A + "/news.xml.gz"] = gzip.compress(news_sitemap(20).encode())
    fs(ROUND)
    assert [(feed["url"], feed["format"]) for feed in fs.feeds("--substitutes").values()] == [
        (A + "/news.xml.gz", "sitemap")
    ]
    assert recorded(fs) == [19, 20]


@pytest.mark.parametrize(("folder", "is_used"), [("news", True), ("recipes", False)])
def test_wordpresss_api_is_used_if_it_gives_what_the_page_lists(fs, web, folder, is_used):
    posts = [
        {"link": f"{A}/{folder}/bridge-no-{n}", "title": {"rendered": title(n)}, "content": {"rendered": "<p>All</p>"}}
        for n in range(18, 0, -1)
    ]
    web.routes[A + "/news"] = newsroom(18, head=f'<link rel="https://api.w.org/" href="{A}/wp-json/">')
    web.fallback = lambda hit: json.dumps(posts) if "/wp/v2/posts" in hit.url else Answer(status=404)
    assert ("wp-json" in fs(f"add --page {A}/news").stdout) == is_used
    assert (fs.rows(f"read --page {A}/news")[0]["content"] == "<p>All</p>") == is_used


def test_a_page_with_no_list_or_past_the_limit_gets_one_line(fs, web):
    web.routes |= {
        A + "/x": page(MENU, "<p>Hello. " * 99),
        A + "/app": page('<div id="root"></div><script src="a.js"></script>'),
    }
    web.routes[A + "/big.xml"] = "<urlset>" + f"<url><loc>{A}/</loc></url>" * 50_001 + "</urlset>"
    for command in ("read", "add"):
        assert fs(f"{command} --page {A}/x", 1).stderr == f"{A}/x: no list of articles was found\n"
    assert (
        "JavaScript" in fs(f"read --page {A}/app", 1).stderr and "too large" in fs(f"read --page {A}/big.xml", 1).stderr
    )


def test_read_writes_atom_with_stable_ids(fs, web):
    web.routes[A + "/news"] = newsroom(18).replace("all traffic", "&lt;all&gt; &amp; sundry")
    first, second = (feedparser.parse(fs(f"read --page {A}/news --format atom").stdout) for _ in range(2))
    assert not first.bozo and first.version == "atom10" and first.entries[0].title.endswith("<all> & sundry")
    assert [entry.id for entry in first.entries] == [entry.id for entry in second.entries] != []
