import calendar
import json

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import Failure
from feedspider.read.feeds.parse import parse_feed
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
    ("declared", "actual"), [("gb2312", "gb2312"), ("gb2312", "utf-8"), ("iso-8859-1", "utf-8"), ("utf-16", "utf-8")]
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
    assert "xxx" not in parse(wide).title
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


def test_the_servers_charset_counts_where_the_declaration_is_false():
    text = '<?xml version="1.0" encoding="utf-8"?>' + rss(title="北京大学新闻网")
    assert {parse_feed(text.encode(actual), URL, charset="gb2312").title for actual in ("gb2312", "utf-8")} == {
        "北京大学新闻网"
    }


def test_an_entry_keeps_its_fragment_and_survives_half_an_emoji():
    feed = parse('{"version":"https://jsonfeed.org/version/1","items":[{"url":"/log#v3","title":"a\\ud83d"}]}')
    assert [(entry.url, entry.title) for entry in feed.entries] == [("https://a.org/log#v3", "a")]


def entry(inside, wrap=lambda item: rss(f"<item>{item}</item>")):
    return parse(wrap(inside)).entries[0]


def atom(inside, attributes=""):
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {attributes}><title>T</title><entry>{inside}</entry></feed>'


@pytest.mark.parametrize("padding", [0, 3000])
@pytest.mark.parametrize("fault", ["", "<x a='1&b'/>", "<x>a<br>b</y></x>", "<x>\x0b&nbsp;</x>", "<no:such/>"])
def test_neither_a_fault_nor_the_size_changes_what_is_read(fault, padding):
    first = f"<item>{fault}<title>Q&amp;A</title><link>/?a=1&amp;copy=2</link><description><![CDATA[<p>x &amp; y]]>"
    others = f"<item><description>{'words ' * 100}</description></item>" * padding
    entries = parse(rss(first + "</description></item>" + others)).entries
    assert (entries[0].title, entries[0].url, entries[0].summary) == ("Q&A", "https://a.org/?a=1&copy=2", "x & y")
    assert len(entries) == 1 + padding


@pytest.mark.parametrize("form", ["rss", "atom"])
def test_wherever_a_feed_is_cut_it_yields_only_whole_entries(form):
    text = Blog("https://a.org/", entries=3).text(form)
    whole = parse(text).entries
    for end in range(len(text) - 1, 0, -7):
        feed = parse(text[:end])
        assert feed is Failure.NOT_FEED or (feed.cut_short and feed.entries == whole[: len(feed.entries)])


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<title>List&lt;String&gt; &amp; co</title>", "List<String> & co"),
        ("<title>CO&lt;sub&gt;2&lt;/sub&gt; isn&#146;t H&amp;#8322;O</title>", "CO2 isn’t H₂O"),
        ("<title>Caf&eacute;&nbsp;talk</title>", "Café talk"),
        ("<title><a href='/1'>Linked</a></title>", "Linked"),
        ("<image><title>Photo</title></image><media:title>Photo</media:title><title>Own</title>", "Own"),
    ],
)
def test_an_rss_title_is_what_a_browser_shows(written, shown):
    assert entry(written).title == shown


def test_atom_says_what_its_text_is():
    assert entry("<title>Why &lt;b&gt;a&lt;/b&gt;</title>", atom).title == "Why <b>a</b>"
    assert entry('<title type="html">Why &lt;b&gt;a&lt;/b&gt;</title>', atom).title == "Why a"
    xhtml = '<div xmlns="http://www.w3.org/1999/xhtml"><p>First.</p><style>p{}</style><p>Second</p></div>'
    assert entry(f'<content type="xhtml">{xhtml}</content>', atom).summary == "First. Second"


@pytest.mark.parametrize(
    ("inside", "url"),
    [
        ('<link rel="replies" href="/c"/><link href="p?session_id=7"/>', "https://a.org/b/p?session_id=7"),
        ('<link type="application/pdf" href="/1.pdf"/>', "https://a.org/1.pdf"),
        ('<link rel="self" href="/e"/><link rel="related" href="/1.cap"/>', "https://a.org/1.cap"),
        ('<id>tag:1</id><link rel="enclosure" href="/1.mp3"/>', "https://a.org/1.mp3"),
        ('<link href="javascript:go()"/>', ""),
    ],
)
def test_an_entrys_link(inside, url):
    assert entry(inside, lambda text: atom(text, 'xml:base="b/"')).url == url


def test_a_whole_entry():
    found = entry(
        "<link>https://a.org/2027/tides</link><media:description>Caption</media:description>"
        "<description>Teaser</description><author>ann@a.org (Ann Lee)</author><dc:creator>Bo</dc:creator>"
        "<category>Sea</category><dc:subject>Moon</dc:subject><dcterms:modified>2027-01-02</dcterms:modified>"
        '<enclosure url="/1.mp3" type="audio/mpeg" length="12"/><content:encoded><![CDATA[<p onclick="x()">'
        '<img src="1.png"><iframe src="/v"/><a href="javascript:x()">High</a><script>x()</script>]]></content:encoded>'
    )
    assert (found.summary, found.authors, found.categories) == ("Teaser", ("Ann Lee", "Bo"), ("Sea", "Moon"))
    assert found.enclosures == (("https://a.org/1.mp3", "audio/mpeg", 12),) and found.updated == 1798848000
    assert found.content == '<p><img src="https://a.org/2027/1.png"><a rel="noopener noreferrer">High</a></p>'


def test_a_whole_json_entry():
    item = {"content_text": "a < b", "author": {"name": "Ann"}, "tags": ["Sea", 5], "attachments": [{"url": "/1"}, 7]}
    (found,) = parse(json.dumps({"version": "https://jsonfeed.org/version/1", "items": [item]})).entries
    assert (found.content, found.authors, found.categories) == ("a &lt; b", ("Ann",), ("Sea",))
    assert found.url == found.enclosures[0].url == "https://a.org/1"


def test_content_is_cut_at_its_limit_with_its_tags_closed():
    content = entry(f"<description><![CDATA[{'<p>å & ä</p>' * 200_000}]]></description>").content
    assert 900_000 < len(content.encode()) <= 1_000_000 and content.endswith("</p>")


@pytest.mark.parametrize(("encoding", "title"), [("latin-1", "Été à Besançon"), ("tis-620", "ข่าวประชาสัมพันธ์ของวันนี้")])
def test_a_charset_that_only_the_header_names(encoding, title):
    assert parse_feed(rss(title=title).encode(encoding), URL, encoding.replace("latin-", "iso-8859-")).title == title


@given(st.lists(st.text("ab &<>'\"é", min_size=1).filter(str.strip), max_size=3), st.sampled_from(["rss", "atom"]))
def test_ids_links_and_dates_are_feedparsers(titles, form):
    blog = Blog("https://a.org/", entries=0)
    for number, title in enumerate(titles):
        blog.publish(title, 1e9 + number)
    theirs = feedparser.parse(blog.text(form)).entries
    assert [(each.id, each.url, each.published) for each in parse(blog.text(form)).entries] == [
        (each.id, each.link, calendar.timegm(each.get("published_parsed") or each.updated_parsed)) for each in theirs
    ]
