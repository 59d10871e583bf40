"""Stories, cursors and the archive."""

import re
import sqlite3
import sys
import time
from contextlib import closing, suppress

from feedspider.decide.admission import new_feed
from feedspider.model.feeds import Sighting
from feedspider.model.finds import Way
from feedspider.model.replies import Reply
from feedspider.read.feeds.parse import parse_feed
from feedspider.store.records import Records
from tests.conftest import wait_for
from tests.localweb.content import Blog, add_blog, page

ROUND = "poll --once --force"
QUICK = ROUND + " -s FEEDSPIDER_CHECK_LINKS=off"


def test_every_feed_keeps_a_story_and_a_selection_shows_it_once(fs, web):
    main, news = Blog("http://a.org/", "All"), Blog("http://a.org/", "Only news")
    web.routes |= {"http://a.org/all.xml": main.route(), "http://a.org/news/feed.xml": news.route()}
    fs("add http://a.org/all.xml http://a.org/news/feed.xml")
    web.routes[main.publish("Big story")] = page()
    fs(ROUND)
    news.entries.insert(0, main.entries[0])
    fs(ROUND)
    shown = {options: fs.rows(f"entries {options}") for options in ("", "--group news", "--every-feed")}
    assert [[row["feed_title"] for row in rows] for rows in shown.values()] == [
        ["All"],
        ["Only news"],
        ["All", "Only news"],
    ]
    assert [row["link_status"] for row in shown["--every-feed"]] == [200, 200]
    assert sum(hit.method == "HEAD" for hit in web.log) == 1


def test_two_status_feeds_with_one_link_and_title_tell_two_stories(fs, web):
    def serve(count):
        for name in ("mail", "web"):
            item = "<item><guid>{0}{1}</guid><link>http://a.org/s</link><title>Outage</title><description>{0} {1}"
            items = "".join(item.format(name, n) + "</description></item>" for n in range(count))
            web.routes[f"http://a.org/{name}.xml"] = f"<rss><channel><title>{name}</title>{items}</channel></rss>"

    serve(0)
    fs("add http://a.org/mail.xml http://a.org/web.xml")
    serve(1)
    fs(QUICK)
    assert len(fs.rows("entries")) == 2


def test_a_cursor_goes_on_exactly_or_says_why_not(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    for _ in range(4):
        blog.publish()
    fs(QUICK + " -s FEEDSPIDER_STREAM_LENGTH=1")
    (archive,) = (fs.data / "entries").glob("*.jsonl")
    archive.write_text("\n" + archive.read_text().replace("\n", "\r\n\n"))
    blog.publish()
    fs(QUICK + " -s FEEDSPIDER_STREAM_LENGTH=1")
    rows = fs.rows("entries")
    assert len(rows) == 5 and fs.rows(f"entries --after {rows[1]['cursor']}") == rows[2:]
    archive.unlink()
    assert fs.rows(f"entries --after {rows[3]['cursor']}") == rows[4:]
    assert "older than what is kept" in fs(f"entries --after {rows[2]['cursor']}", 1).stderr
    assert "another store" in fs("entries --after 99999999999999-1000", 1).stderr
    assert "takes the cursor" in fs("entries --after yesterday", 2).stderr


def test_the_manuals_consumer_can_be_killed(fs, web, root, other):
    (fs.folder / "consumer.py").write_text(
        re.search(r"```python\n(.*?)```", (root / "docs/polling.md").read_text(), re.S)[1]
    )
    blog = Blog("http://a.org/", entries=1)
    web.routes["http://a.org/feed"] = blog.route(size=1000)
    fs("add http://a.org/feed")
    other.program, other.env = [sys.executable, str(fs.folder / "consumer.py")], fs.env

    def stored():
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(other.folder / "entries.db")) as db:
            return [url for (url,) in db.execute("SELECT url FROM entries ORDER BY rowid")]
        return []

    published = [blog.publish() for _ in range(600)]
    fs(QUICK)
    for _ in range(3):
        before, consumer = len(stored()), other.start("")
        wait_for(lambda: len(stored()) > before or before == len(published))  # noqa: B023
        consumer.kill()
    other.start("")
    published.append(blog.publish())
    fs(QUICK)
    wait_for(lambda: len(stored()) >= len(published))
    assert sorted(stored()) == sorted(published)


def test_a_feed_that_was_read_under_a_wrong_clock_is_due_now(fs, web):
    blog, url = add_blog(web, "http://a.org"), "http://a.org/feed"
    parsed, next_year = parse_feed(blog.text().encode(), url), int(time.time()) + 365 * 86400
    Records(fs.store()).restore([new_feed(Sighting(url, Way.HAND), Reply(url, 200), parsed, next_year)])
    blog.publish("Today")
    for _ in range(2):
        fs("poll --once -s FEEDSPIDER_CHECK_LINKS=off")
    assert [row["title"] for row in fs.rows("entries")] == ["Today"]
