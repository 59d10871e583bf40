import pytest
from hypothesis import given
from hypothesis import strategies as st

from feedspider.model.groups import Groups
from feedspider.web.places import is_public_suffix, place_of, url_key
from feedspider.web.robots import Rules, our_rules
from feedspider.web.urls import normalise, split


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("rss.xml", "https://a.org/b/rss.xml"),
        ("HTTP://WWW.A.org:80/x#top", "http://www.a.org/x"),
        ("/f?b=2&utm_source=x&a=1", "https://a.org/f?b=2&a=1"),
        ("/p;jsessionid=AB12?PHPSESSID=1", "https://a.org/p"),
        ("//bücher.de./ä", "https://xn--bcher-kva.de/%C3%A4"),
        ("/f?s=physics", "https://a.org/f?s=physics"),
        ("file:///etc/passwd", None),
        ("javascript:void(0)", None),
        ("https://user:secret@a.org/", None),
        ("/" + "x" * 3000, None),
    ],
)
def test_a_link_has_one_written_form(href, expected):
    assert normalise(href, "https://a.org/b/c") == expected


PIECES = st.sampled_from(
    ["/", "//", "..", ".", "?", "&", "#", "%", ";jsessionid=1", "utm_a=1", "http:", "@", ":", "[", " "]
)


@given(st.lists(PIECES | st.text(max_size=4), max_size=10).map("".join))
def test_a_normal_url_is_plain_ascii_and_stays_as_it_is(href):
    if url := normalise(href, "https://a.org/b/c"):
        assert normalise(url) == url
        assert url.isascii() and not set(url) & set(" \t\r\n#")
        assert "".join(split(url)) == url
        assert " " not in place_of(url).site + place_of(url).lane


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("www.mit.edu/", "edu"),
        ("www.unimelb.edu.au/", "edu"),
        ("ox.ac.uk/news/", "edu news"),
        ("www.education.com/", "com"),
        ("edu.example.net/", "other"),
        ("www.gov.uk/", "gov"),
        ("www.kantei.go.jp/", "gov"),
        ("info.gouv.fr/", "gov"),
        ("www.gob.mx/", "gov"),
        ("en.kremlin.ru/", "gov"),
        ("www.bsi.bund.de/", "gov"),
        ("government.se/", "gov"),
        ("www.army.mod.uk/", "mil"),
        ("shop.go.it/", "other"),
        ("a.org.uk/about/press-office", "org news"),
        ("a.de/impressum", "other"),
        ("a.de/?from=news", "other"),
        ("dailynews.net/", "news other"),
        ("news.blogspot.de/press", "blogspot com"),
        ("a.wordpress.com/news/", "wordpress com"),
        ("a.net/wordpress/", "wordpress other"),
        ("a.typepad.com/", "typepad com"),
    ],
)
def test_groups(url, expected):
    assert Groups().of("https://" + url) == set(expected.split())


def test_sites_domains_and_lanes():
    assert place_of("https://www.news.mit.edu/")[:3] == ("news.mit.edu", "mit.edu", "mit.edu")
    assert place_of("https://ann.github.io/")[:3] == ("ann.github.io", "ann.github.io", "github.io")
    assert place_of("https://ann.blogspot.co.uk/")[:3] == place_of("https://ann.blogspot.com/")[:3]
    assert place_of("https://ann.wordpress.com/").domain == "ann.wordpress.com"
    assert place_of("https://www.facebook.com/NASA/posts").site == "facebook.com/nasa"
    assert url_key("http://www.a.org/rss") == url_key("https://a.org/rss") != url_key("https://a.org/rss/")
    assert is_public_suffix("gov.au") and is_public_suffix("blogspot.com") and not is_public_suffix("nasa.gov")


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("User-agent: *\nDisallow: /a", False),
        ("\ufeffUSER-AGENT: *\rDISALLOW: /a # why", False),
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", True),
        ("User-agent: *\nDisallow: /*b$", False),
        ("User-agent: *\nDisallow: /\n\nUser-agent: FeedSpider/2\nDisallow:", True),
        ("User-agent: feedspider\nUser-agent: other\nDisallow: /x\nUser-agent: feedspider\nDisallow: /a", False),
        ("User-agent: feed\nAllow: /\nUser-agent: *\nDisallow: /", False),
        ("User-agent: other\nDisallow: /", True),
        ("<html>Disallow: /</html>", True),
    ],
)
def test_robots_rules(text, allowed):
    assert Rules(our_rules(text.encode())).allow("https://a.org/a/b") is allowed
