import json

from tests.localweb.content import Blog, add_blog
from tests.localweb.server import Answer


def rss(numbers, head=""):
    items = "".join(f"<item><title>Post {number}</title><link>/{number}</link></item>" for number in numbers)
    return f'<rss xmlns:a="http://www.w3.org/2005/Atom"><channel><title>Tides</title>{head}{items}</channel></rss>'


def test_any_feed_can_be_read_and_nothing_is_recorded(fs, web):
    web.routes["http://a.org/feed.xml?session_id=3"] = Blog("http://a.org/", "Tides", 3).route()
    done = fs("read http://a.org/feed.xml?session_id=3 http://a.org/missing.xml")
    first, *others = map(json.loads, done.stdout.splitlines())
    assert (first["feed_title"], first["content"], len(others)) == ("Tides", "<p>About Post 2 of Tides.</p>", 2)
    assert "missing.xml: not found" in done.stderr and fs.feeds("--everything") == {}
    fs("read http://a.org/missing.xml", 1)


def test_older_posts_are_read_until_a_page_adds_nothing(fs, web):
    wordpress, blogger = "<generator>https://wordpress.org/</generator>", "<generator>Blogger</generator>"
    web.routes |= {
        "http://next.org/f.xml": rss([1, 2], '<a:link rel="next" href="/old.xml"/>'),
        "http://next.org/old.xml": rss([2, 3], '<a:link rel="next" href="/f.xml"/>'),
        "http://wp.org/f.xml": rss([1, 2], wordpress),
        "http://wp.org/f.xml?paged=2": rss([3], wordpress),
        "http://blog.org/f.xml": rss([1, 2], blogger),
        "http://blog.org/f.xml?start-index=3": rss([3], blogger),
        "http://blog.org/f.xml?start-index=4": rss([], blogger),
    }
    feeds = [url for url in web.routes if url.endswith("f.xml")]
    done = fs(f"read {' '.join(feeds)} --pages 9 -o all.jsonl")
    rows = map(json.loads, (fs.folder / "all.jsonl").read_text().splitlines())
    assert sorted((row["feed_url"], row["title"]) for row in rows) == sorted(
        (url, f"Post {number}") for url in feeds for number in (1, 2, 3)
    )
    assert "0 failed" in done.stderr and len(web.log) == 9
    assert len(fs.rows("read http://wp.org/f.xml")) == 2


def test_a_selection_of_the_catalogue_is_found_by_its_words_and_read(fs, web):
    add_blog(web, "http://other.edu")
    about = "<description>Notes on Astrophysique &amp; café</description><category>Étoiles</category>"
    web.routes["http://a.edu/feed.xml"] = Answer(rss([1], about))
    fs("add http://a.edu/feed.xml http://other.edu/feed")
    fs("export --search 'CAFE etoiles' -o found.json")
    (feed,) = json.loads((fs.folder / "found.json").read_text())
    assert (feed["description"], feed["status"]) == ("Notes on Astrophysique & café", "undated")
    assert 25 < fs.feeds()["http://other.edu/feed"]["entries_per_month"] < 31
    (row,) = fs.rows("read --group edu --search astrophysique")
    assert (row["feed"], row["groups"]) == (feed["id"], ["edu"])
