import time
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from feedspider.model.replies import Reply
from feedspider.read.pages.memory import AnchorMemory
from feedspider.read.pages.page import read_page
from feedspider.web.urls import normalise
from tests.localweb.content import a, link, page

HERE = "https://a.org"


def read(body, url=HERE + "/b/c", headers=None, **options):
    return read_page(Reply(url, 200, headers or {}, body if isinstance(body, bytes) else body.encode()), **options)


def found(body, **options):
    return {each.url.removeprefix(HERE): each.way.value for each in read(body, **options).candidates}


@pytest.mark.parametrize(
    ("markup", "url", "way"),
    [
        (link("/x") + link("/x", kind="application/atom+xml"), "/x", "link tag"),
        ('<link href="/rss.xml">', "/rss.xml", "link tag"),
        ("<LINK REL=Alternate TYPE=application/rss+xml href=rss.xml>", "/b/rss.xml", "link tag"),
        ('<base href="/d/">' + link("x"), "/d/x", "link tag"),
        ('<link type="application/rss+xml" href="/x?a=1&region=2&amp;b=3">', "/x?a=1&region=2&b=3", "link tag"),
        (link("/f", kind="application/feed+json"), "/f", "link tag"),
        (a("/news.atom"), "/news.atom", "anchor"),
        (a("/index.php?format=feed&type=rss"), "/index.php?format=feed&type=rss", "anchor"),
        (a("/out/all.xml", '<img src="/i/rss.png">'), "/out/all.xml", "anchor"),
        (a("https://feeds.feedburner.com/Name"), "https://feeds.feedburner.com/Name", "anchor"),
        ("<p>RSS: " + a("https://b.net/latest") + "</p>", "https://b.net/latest", "anchor"),
        ("<p>Use https://a.org/all.rss, in any reader</p>", "/all.rss", "text"),
        (a("feed://b.net/x"), "http://b.net/x", "subscribe button"),
        (a("feed:https://b.net/x"), "https://b.net/x", "subscribe button"),
        (a("https://feedly.com/i/subscription/feed%2Fhttps%3A%2F%2Fb.net%2Fx"), "https://b.net/x", "subscribe button"),
        (a("https://add.my.yahoo.com/rss?url=http%3A//b.net/x&lang=en"), "http://b.net/x", "subscribe button"),
        (a("/all.opml"), "/all.opml", "anchor"),
        ('<meta name="Generator" content="Hugo 0.1">', "/index.xml", "platform"),
        ('<script src="https://www.blogger.com/static/v1/widgets/1.js"></script>', "/feeds/posts/default", "platform"),
        ('<link rel="https://api.w.org/" href="https://a.org/lab/wp-json/">', "/lab/feed/", "platform"),
    ],
)
def test_ways_to_point_to_a_feed(markup, url, way):
    assert found(page(markup)) == {url: way}


def test_a_link_header_declares_a_feed():
    header = '</wp-json/>; rel="https://api.w.org/", </f>; rel=alternate; type="application/atom+xml"'
    assert found(page(), headers={"link": header}) == {"/f": "link header"}


@pytest.mark.parametrize(
    "markup",
    [
        link("/wp-json/wp/v2/pages/2", kind="application/json"),
        link("/o?url=x&format=xml", kind="text/xml+oembed"),
        '<link rel="search" type="application/opensearchdescription+xml" href="/osd.xml">',
        '<link rel="stylesheet" href="/feed/rss.css">',
        '<link rel="alternate" hreflang="de" href="/de/feeds">',
        a("/sitemap.xml"),
        a("/feedback"),
        a("/tag/cats/feed/"),
        a("/2020/01/a-post/feed/"),
        link("/feeds/123/comments/default"),
        a("/why-rss-is-still-the-best-way-to-read"),
        "<script>var u = ' https://a.org/feed.json'</script>",
    ],
)
def test_what_is_not_a_candidate(markup):
    assert found(page(markup)) == {}


def test_a_posts_own_comment_feed_is_skipped_but_not_the_blogs():
    markup = link("/feed/") + link("/comments/feed/", "A » Comments Feed") + link("/b/c/feed/", "A » C Comments Feed")
    assert list(found(page(markup))) == ["/feed/", "/comments/feed/"]


def test_a_listing_offers_every_plausible_link_outside_its_menus():
    body = a("/out?c=1") + a("/x/2.xml") + a("/help.html") + a("/a.pdf") + f"<nav>{a('/about')}</nav>"
    body += '<input value="https://a.org/out?c=3"> <code>https://a.org/out?c=4</code>'
    assert set(found(page(body, title="RSS feeds | Agency"))) == {"/out?c=1", "/x/2.xml", "/out?c=3", "/out?c=4"}
    assert set(found(page(body, title="Agency"))) == {"/x/2.xml"}


def test_a_subscription_page_is_a_listing_if_it_speaks_of_feeds():
    links = a("/out?c=1") + "<button onclick=\"go('/out?c=2')\"></button><span data-url='/out?c=3'></span>"
    assert len(found(page("<p>Paste one into your feed reader.</p>", links, title="Stay informed"))) == 3
    assert found(page("<p>Get our letters.</p>", links, a("/rss", "RSS"), title="Stay informed")) == {}


def test_links_are_ranked_by_where_they_lead():
    best_first = [
        ("/n/7", "RSS"),
        ("/n/6", "Abonnieren"),
        ("/n/5", "報道発表"),
        ("/people", "Who"),
        ("/widgets", "Widgets"),
        ("/news/2024/05/a-long-story-about-the-budget", "A long story about the news of the budget today"),
    ]
    links = read(page(*(f"<li>{a(*each)}</li>" for each in reversed(best_first))), first=False).links
    assert [each.url for each in sorted(links, key=lambda each: -each.score)] == [HERE + url for url, _ in best_first]


@pytest.mark.parametrize(
    "href",
    [
        "/calendar/2027/01",
        "/events/?tribe-bar-date=2027-01",
        "/list?sort=price",
        "/list?f[0]=a",
        "/post?replytocom=1",
        "/a/b/a/b/",
        "/wp-login.php",
        "/report.PDF",
        "https://www.facebook.com/sharer.php?u=x",
        "https://x.files.wordpress.com/1",
        "mailto:a@a.org",
    ],
)
def test_traps_are_skipped(href):
    assert read(page(a(href)), first=False).links == []


def test_a_hosted_blog_gives_its_blogroll_but_not_its_posts():
    body = a("/2020/01/post.html") + a("/archive") + a("/blogroll/") + a("https://bo.wordpress.com/2019/01/x/")
    links = read(page(body), url="https://ann.blogspot.com/").links
    assert {each.url for each in links} == {"https://ann.blogspot.com/blogroll/", "https://bo.wordpress.com/"}


def test_guesses_are_made_for_a_site_and_for_a_blog_folder_only():
    assert HERE + "/feed.xml" in [each.url for each in read(page()).guesses]
    assert read(page(), first=False).guesses == []
    assert {each.url.rpartition("/")[0] for each in read(page(), HERE + "/blog/x", first=False).guesses} == {
        HERE + "/blog"
    }


def test_links_nested_without_end_are_still_read():
    finds = read(link("/f") + "<a href=/news><div>" * 150_000, first=False)
    assert finds.truncated and finds.candidates and {each.url for each in finds.links} == {HERE + "/news"}


PARTS = [
    "<a href=",
    "<link href=",
    "<base href=",
    '"',
    "'",
    ">",
    "</a>",
    "/feed",
    "//",
    "http://",
    "feed:",
    "rss",
    "?",
    "#",
]
PARTS += ["&#", "[", " ", "<title>RSS</title>", " type=application/rss+xml ", "<input value=", "wp-json/", "api.w.org"]


@given(st.lists(st.sampled_from([part.encode() for part in PARTS]) | st.binary(max_size=3), max_size=25).map(b"".join))
def test_any_markup_gives_only_normal_urls(body):
    finds = read(body)
    for each in (*finds.links, *finds.candidates, *finds.guesses):
        assert normalise(each.url) == each.url


@pytest.mark.parametrize(
    "tag",
    [
        '<link type="application/rss+xml"href="/f">',
        "<link/type='application/rss+xml'/href='/f'>",
        '<link title="a > b href=/x" type="application/rss+xml" href="/f">',
        '<link type="application/rss&#43;xml" href=" &#47;f " href="/second">',
        f'<link title="{"long " * 200}" type=application/rss+xml href=/f>',
    ],
)
def test_a_link_tag_is_read_as_a_browser_reads_it(tag):
    assert found(page(tag)) == {"/f": "link tag"}


@pytest.mark.parametrize(
    "header",
    [
        '</f>; title="News, <all>; rel=next"; rel=alternate; type="application/rss+xml"',
        r'</f>; title="a \" , </x>; rel=feed"; type="application/rss+xml"',
        '</x>; note="a; type=application/rss+xml"; rel=alternate,</f>;REL = feed',
        "</x>; rel=next; rel=feed, </f>; rel='alternate'; type=application/atom+xml",
    ],
)
def test_a_link_header_is_split_only_outside_quotes(header):
    assert found(page(), headers={"link": header}) == {"/f": "link header"}


@pytest.mark.parametrize(
    ("markup", "title"),
    [(link("/b.rss?session_id=7"), "Home"), (a("/b.rss?session_id=7"), "Home"), (a("/b.rss?session_id=7"), "RSS")],
)
def test_a_candidate_keeps_the_address_as_written(markup, title):
    candidate = read(page(markup, title=title)).candidates[0]
    assert (candidate.url, candidate.as_written) == (HERE + "/b.rss", HERE + "/b.rss?session_id=7")


def test_an_address_with_nothing_cut_has_no_second_form():
    assert read(page(link("/b.rss?id=7#top"))).candidates[0].as_written == ""


def test_a_new_session_id_does_not_make_a_new_candidate():
    unseen = partial(AnchorMemory().unseen, "site", HERE)
    assert read(page(link("/f?phpsessid=1")), unseen=unseen).candidates
    assert not read(page(link("/f?phpsessid=2")), unseen=unseen).candidates


def test_a_listed_long_shot_tells_whether_it_says_feed():
    finds = read(page(f"<li>{a('/out?c=1', 'Roads')}</li><li>{a('/out?c=2', 'RSS')}</li>", title="Feeds"))
    assert [(each.family, each.says_feed) for each in finds.candidates] == [
        (HERE + "/out", False),
        (HERE + "/out", True),
    ]


@pytest.mark.parametrize(
    ("markup", "is_candidate"),
    [
        ("<a href=//b.net/x title=RSS></a>", True),
        ("<a href=//b.net/x>XML</a>", True),
        ("<a href=//b.net/x><svg><use xlink:href='#icon-rss'/></svg></a>", True),
        ("<a href=//b.net/x><!-- rss -->Roads</a>", False),
        ("<p><b>RSS</b> for all: <a href=//b.net/x>here</a></p>", True),
        ("<i class='icon-rss'></i> <a href=//b.net/x>Roads</a>", True),
        ("<li class=rss><span><a href=//b.net/x>Roads</a></span></li>", True),
        ("<p>RSS: <a href='//b.net/x?a=1&region=2'>here</a></p>", True),
        ("<p>RSS <![odd]></p><a href=//b.net/x>Roads</a>", False),
        ("<p>RSS</p><a href=//b.net/x>Roads</a>", False),
        ("<p>RSS<p><a href=//b.net/x>Roads</a>", False),
        ("<!-- RSS --><a href=//b.net/x>Roads</a>", False),
        ("<p>Ours (https://b.net/x.rss) is free</p>", True),
    ],
)
def test_what_a_reader_sees_says_feed(markup, is_candidate):
    assert bool(found(page(markup))) is is_candidate


@pytest.mark.parametrize(
    "anchor",
    [
        '<a href="/n" data-x="a > b c d e f g h">Subscribe</a>',
        "<a href=/n><img alt=Subscribe></a>",
        "<a href=/n><style>a b c d e f g {}</style>Subscribe</a>",
        "<a href=/o>\ue0ff</a><a href=/n>Subscribe</a>",
        f"<a href=/n>Subscribe{'<i></i>' * 400}</a>",
    ],
)
def test_a_links_label_is_its_own_text_or_tooltip(anchor):
    links = read(page(a("/before"), anchor, a("/after")), first=False).links
    assert [each.url for each in links if each.to_feeds] == [HERE + "/n"]


def test_tenants_of_a_shared_host_are_different_sites():
    body = a("/view/ann/updates", "RSS") + a("/view/bo/updates", "RSS")
    finds = read(page(body), url="https://sites.google.com/view/ann/home", first=False)
    assert [each.url for each in finds.candidates] == ["https://sites.google.com/view/bo/updates"]


def test_a_link_header_full_of_open_quotes_is_read_quickly():
    start = time.process_time()
    assert found(page(), headers={"link": '</f>; rel=feed, </x>; title="' + r"\"" * 30_000}) == {"/f": "link header"}
    assert time.process_time() - start < 1


def test_links_that_go_unscored_could_not_have_beaten_the_queue():
    paths = ("/a", "/a/b", "/a/b/", "/a/b/index.html", "/a/b/c", "/es", "/x/news", "/x/y.xml", "/people/ann", "/x?p=1")
    body = page(*map(a, paths), a("/x/z", "Subscribe"), a("/x/w", "新闻")).encode()
    for least in (200, 225, 231, 242, 300):
        whole, sparing = (read_page(Reply("https://a.org/p", 200, {}, body), least_worth=each) for each in (0, least))
        assert {link.url for link in whole.links if link.score > least} <= {link.url for link in sparing.links}
    assert sparing.truncated and sparing.candidates == whole.candidates
