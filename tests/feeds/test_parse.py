import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from feedspider.feeds.labels import has_titles, kind_of, language_of
from feedspider.feeds.parse import ParsedFeed, parse_feed
from feedspider.web.replies import Failure
from tests.localweb.content import Blog

URL = "https://a.org/feed"
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{}">{}</rdf:RDF>'
ITEM = "<item><title>One</title><link>/1</link></item>"


def parse(text):
    return parse_feed(text if isinstance(text, bytes) else text.encode(), URL)


def rss(items="", title="T", version="2.0"):
    return f'<rss version="{version}"><channel><title>{title}</title>{items}</channel></rss>'


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (rss(ITEM), "rss2.0"),
        (rss(ITEM, version="0.91"), "rss0.9"),
        (RDF.format("http://purl.org/rss/1.0/", "<channel><title>T</title></channel>" + ITEM), "rss1.0"),
        (RDF.format("http://my.netscape.com/rdf/simple/0.9/", "<channel><title>T</title></channel>" + ITEM), "rss0.9"),
        (
            '<feed xmlns="http://www.w3.org/2005/Atom"><title>T</title>'
            '<entry><title>One</title><link href="/1"/></entry></feed>',
            "atom",
        ),
        (
            '{"version":"https://jsonfeed.org/version/1","title":"T","items":[{"id":1,"url":"/1","title":"One"}]}',
            "json",
        ),
        ('\n\n  <?xml version="1.0"?><!-- <html> -->' + rss(ITEM), "rss2.0"),
        ('<br /><b>Warning</b>: something<br /><?xml version="1.0"?>' + rss(ITEM), "rss2.0"),
        ('<!DOCTYPE rss [\n<!ENTITY t "T">\n]>' + rss(ITEM, "&t;"), "rss2.0"),
        (rss(ITEM + "<description>a & b &#xD800; &#99999999999;</description>")[:-10], "rss2.0"),
        (rss(ITEM).encode("utf-16"), "rss2.0"),
    ],
)
def test_formats(text, form):
    feed = parse(text)
    assert (feed.format, feed.title, [(e.title, e.url) for e in feed.entries]) == (
        form,
        "T",
        [("One", "https://a.org/1")],
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "/etc/passwd",
        '<html xmlns:a="http://www.w3.org/2005/Atom"><title>T</title><p>&lt;rss&gt;</p></html>',
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>x</loc></url></urlset>',
        RDF.format("http://xmlns.com/foaf/0.1/", "<Person><name>A channel</name></Person>"),
        '{"version":"1.0","title":"oEmbed","items":[]}',
        "<feed><row>1</row></feed>",
        '{"a":' + "[" * 100_000,
    ],
)
def test_what_is_not_a_feed(text):
    assert parse(text) is Failure.NOT_FEED


@pytest.mark.parametrize(
    ("declared", "actual"), [("gb2312", "gb2312"), ("gb2312", "utf-8"), ("iso-8859-1", "utf-8"), ("utf-8", "gb2312")]
)
def test_text_is_readable_whatever_is_declared(declared, actual):
    text = f'<?xml version="1.0" encoding="{declared}"?>' + rss(title="车站笔记：今天的新闻和我们的生活")
    assert parse(text.encode(actual)).title == "车站笔记：今天的新闻和我们的生活"


def test_a_stray_byte_does_not_garble_the_rest():
    items = "".join(f"<item><title>Försvaret övar på sjön — del {n}</title></item>" for n in range(50))
    text = '<?xml version="1.0" encoding="utf-8"?>' + rss(items + "<description>cut#</description>", "Nyheter från Åre")
    assert parse(text.encode().replace(b"#", b"\xc3")).title == "Nyheter från Åre"


def test_entities_cannot_blow_a_feed_up():
    wide = f'<!DOCTYPE rss [\n<!ENTITY a "{"x" * 5000}">\n]>' + rss(title="&a;" * 4000)
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">\n' for n in range(1, 10))
    deep = f'<!DOCTYPE rss [\n<!ENTITY e0 "boom">\n{levels}]>' + rss(ITEM, "&e9;")
    outside = '<!DOCTYPE rss [\n<!ENTITY f SYSTEM "file:///etc/hostname">\n]>' + rss(ITEM, "a&f;")
    assert parse(wide) is Failure.TOO_LARGE
    assert "boom" not in parse(deep).title
    assert parse(outside).title in ("a", "a&f;", "a&f")


def test_limits_on_entries_and_nesting():
    assert parse(rss("<item/>" * 20_001)) is Failure.TOO_LARGE
    assert parse(rss(ITEM + "<x>" * 5000 + "</x>" * 5000)).title == "T"


def test_entries_come_newest_first_with_plain_summaries_and_real_links():
    blog = Blog("https://a.org/", entries=0)
    urls = [blog.publish("a < b", when) for when in (3e8, 2e8, 1e8)]
    entries = parse(blog.text("burned")).entries
    assert [entry.url for entry in entries] == urls
    assert entries[0].summary == "About a < b."


@given(st.data())
def test_damage_never_raises(data):
    body = bytearray(
        Blog("https://a.org/", entries=2).text(data.draw(st.sampled_from(["rss", "atom", "json"]))).encode()
    )
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, 400))
        body[at : at + data.draw(st.integers(0, 20))] = data.draw(
            st.binary(max_size=4) | st.sampled_from([b"<", b"&#", b"]]>"])
        )
    assert isinstance(parse(bytes(body)), ParsedFeed | Failure)


@pytest.mark.parametrize(
    ("text", "url", "kind"),
    [
        (rss(ITEM, "Commentaries"), URL, "posts"),
        (rss(ITEM, "Comments for A"), URL, "comments"),
        (rss(ITEM), "https://a.org/comments/feed/", "comments"),
        (rss('<item><enclosure url="/1.mp3" type="audio/mpeg"/></item>'), URL, "podcast"),
        (rss("<item><pubDate>Mon, 01 Jan 2091 00:00:00 GMT</pubDate></item>"), URL, "events"),
    ],
)
def test_kinds(text, url, kind):
    assert kind_of(parse(text), url, time.time()) == kind


def test_language_is_declared_or_else_detected():
    swedish = "<item><title>Regeringen presenterar i dag en ny budget för skolan och vården</title></item>"
    assert language_of(parse(rss("<language>EN-us</language>" + swedish))) == "en"
    assert language_of(parse(rss(swedish))) == "sv"
    assert language_of(parse(rss())) == ""


def test_meaningful_titles():
    def titled(*titles):
        return has_titles(parse(rss("".join(f"<item><title>{title}</title></item>" for title in titles))))

    assert titled("One", "Two", "三月")
    assert not titled("", "", "One")
    assert not titled("2027-01-01", "2027-01-02")
    assert not titled("Update", "Update", "Update")


def test_a_charset_that_the_server_names_on_purpose_beats_the_declaration():
    text = '<?xml version="1.0" encoding="iso-8859-1"?>' + rss(title="北京大学新闻网")
    assert {parse_feed(text.encode(actual), URL, charset="gb2312").title for actual in ("gb2312", "utf-8")} == {
        "北京大学新闻网"
    }


def test_an_entry_keeps_its_fragment_and_survives_half_an_emoji():
    feed = parse('{"version":"https://jsonfeed.org/version/1","items":[{"url":"/log#v3","title":"a\\ud83d"}]}')
    assert [(entry.url, entry.title) for entry in feed.entries] == [("https://a.org/log#v3", "a")]


def test_untitled_entries_read_the_same_when_verified_and_when_polled():
    body = rss("<language>en</language><item><title/><description>Road closed</description></item>").encode()
    assert parse_feed(body, URL, summaries=False) == parse_feed(body, URL)
