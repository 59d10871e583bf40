import pytest

from feedspider.errors import WrongCall
from feedspider.read.lists.reading import Purpose, read_arguments


@pytest.mark.parametrize("purpose", Purpose)
@pytest.mark.parametrize(
    ("argument", "url"),
    [
        ("https://a.org/feed.xml", "https://a.org/feed.xml"),
        ("http://a.org/feed.json", "http://a.org/feed.json"),
        ("https://a.org/blogs.opml", "https://a.org/blogs.opml"),
        ("https://a.org/sites.csv", "https://a.org/sites.csv"),
        ("a.org/feed.xml", "https://a.org/feed.xml"),
        ("//a.org/feed.xml", "https://a.org/feed.xml"),
        ("localhost:8000/feed.xml", "https://localhost:8000/feed.xml"),
        ("a.org/get?file=news.txt", "https://a.org/get?file=news.txt"),
        ("https://a.org/bills.rss?session_id=103", "https://a.org/bills.rss?session_id=103"),
        ("a.org/f?utm_source=x", "https://a.org/f?utm_source=x"),
        ("feed://a.org/f?session_id=1", "http://a.org/f?session_id=1"),
        ("feed:https://a.org/f?session_id=1", "https://a.org/f?session_id=1"),
    ],
)
def test_an_address_stays_as_written(argument, url, purpose):
    assert [row.url for row in read_arguments([argument], purpose, print)] == [url]


@pytest.mark.parametrize(
    "name",
    "sites.csv lists/sites.csv my.sites.CSV old.lists/a.xlsx sites.xlsb feeds.opml lists/feeds.xml ./a.org".split(),
)
def test_a_missing_file_is_not_taken_for_an_address(name):
    with pytest.raises(WrongCall, match="no such file"):
        read_arguments([name], Purpose.FEEDS, print)
