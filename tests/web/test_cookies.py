import msgspec
import pytest

from feedspider.web.cookies import MAX_COOKIES, MAX_JAR_SIZE, Jar, header_for, remembered

HOME = "https://www.a.org/news/feed?x=/y/z"


@pytest.mark.parametrize(
    ("attributes", "goes_to", "stays_from"),
    [
        ("", "http://www.a.org:81/news", "https://www.a.org/"),
        ("Path=/", "https://www.a.org/", "https://sub.www.a.org/"),
        ("Path=/news", "https://www.a.org/news/1", "https://www.a.org/newsroom"),
        ("path=/; DOMAIN=.A.org", "https://b.a.org/", "https://nota.org/"),
        ("Secure; Partitioned; Priority=High", HOME, "http://www.a.org/news/feed"),
    ],
)
def test_where_a_cookie_goes(attributes, goes_to, stays_from):
    jar = remembered((), HOME, [f"k=v; {attributes}"])
    assert (header_for(jar, goes_to), header_for(jar, stays_from)) == ("k=v", "")


@pytest.mark.parametrize(
    ("url", "line"),
    [
        (HOME, "k=v; Domain=org"),
        (HOME, "k=v; Domain=b.org"),
        (HOME, "k=v; Domain=sub.www.a.org"),
        ("https://a.co.uk/", "k=v; Domain=co.uk"),
        ("https://a.github.io/", "k=v; Domain=github.io"),
        ("https://a.wordpress.com/", "k=v; Domain=wordpress.com"),
        ("https://a.s3.amazonaws.com/", "k=v; Domain=amazonaws.com"),
        ("https://192.0.2.1/", "k=v; Domain=2.1"),
        ("http://a.org/", "k=v; Secure"),
        (HOME, "k=v\r\nEvil: 1"),
        (HOME, "k=" + "v" * 5000),
        (HOME, "nothing"),
        (HOME, ""),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_not_kept(url, line):
    assert remembered((), url, [line]) == ()


def test_values_go_back_as_they_came_with_the_longest_path_first():
    jar = remembered((), HOME, ['a="x y"; Path=/', 'b[0]={"c": 1}', "c=d==; Expires=soon", "c=e=="])
    assert header_for(jar, HOME) == 'b[0]={"c": 1}; c=e==; a="x y"'


@pytest.mark.parametrize(
    ("attributes", "header"),
    [
        ("Max-Age=0", ""),
        ("Max-Age=-1", ""),
        ("Expires=Thu, 01-Jan-1970 00:00:01 GMT", ""),
        ("Expires=Thu, 01 Jan 1970 00:00:00 GMT; Max-Age=60", "k=new"),
        ("Expires=Fri, 31 Dec 9999 23:59:59 GMT", "k=new"),
    ],
)
def test_deletion(attributes, header):
    assert header_for(remembered((), HOME, ["k=v", f"k=new; {attributes}"]), HOME) == header


def test_plain_http_cannot_replace_a_secure_cookie():
    jar = remembered((), "https://a.org/", ["k=v; Secure"])
    assert remembered(jar, "http://a.org/", ["k=w"]) == jar


def test_a_jar_is_small_and_can_be_queued():
    jar = remembered((), HOME, [f"k{number}=v" for number in range(99)])
    assert len(jar) == MAX_COOKIES and jar[-1].name == "k98"
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(jar), type=Jar) == jar
    jar = remembered(jar, HOME, [f"k{number}={'v' * 3000}" for number in range(9)])
    assert 3000 < len(header_for(jar, HOME)) <= MAX_JAR_SIZE
