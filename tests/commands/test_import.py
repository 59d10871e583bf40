"""`import`, on archives of the tests' own making."""

import gzip
import random

import pytest

from tests.conftest import wait_for
from tests.localweb.content import Blog, a, add_blog, link, page
from tests.localweb.server import Answer
from tests.localweb.warc import gzipped, record, zipped

CLOSED = Blog("http://closed.org/", "A closed blog")
RECORDS = [
    record("<http://a.org/post>", page(link("/feed"), link("/comments/feed/"), a("http://b.org/feed", "RSS"))),
    record("http://closed.org/feed.xml", gzip.compress(CLOSED.text().encode()), headers="Content-Encoding: gzip"),
    record("http://closed.org/atom.xml", CLOSED.text("atom")),
    record("http://b.org/feed", Blog("http://b.org/", "Its old title").text()),
]
WACZ = zipped("archive/data.warc.gz", gzipped(RECORDS))


def statuses(fs):
    return {url[7:]: feed["status"] for url, feed in fs.feeds("--everything").items()}


@pytest.mark.parametrize(
    ("content", "source"),
    [(b"".join(RECORDS), "x.warc"), (gzipped(RECORDS), "-"), (zipped("in.wacz", WACZ), "http://files.org/go")],
    ids=["plain path", "gzipped input", "nested address"],
)
def test_what_is_live_is_verified_and_the_rest_is_archived(fs, web, content, source):
    for site in ("http://a.org", "http://b.org"):
        add_blog(web, site)
    web.routes |= {"http://files.org/go": Answer(status=302, headers={"Location": "/x"}), "http://files.org/x": content}
    (path := fs.folder / "x.warc").write_bytes(content)
    with path.open("rb") as file:
        assert fs.start(f"import {source} --group edu", stdin=file).wait() == 0
    assert statuses(fs) == {"a.org/feed": "active", "b.org/feed": "active", "closed.org/feed.xml": "archived"}
    live, (archived,) = fs.feeds("--group edu")["http://a.org/feed"], fs.feeds("--status archived").values()
    assert (live["found_by"], live["found_on"]) == ("archive", "http://a.org/post") and not web.hits("comments")
    assert (archived["title"], archived["captured"], archived["tier"]) == ("A closed blog", "2019-05-01T00:00:00Z", "")


def test_offline_asks_nothing_and_an_old_capture_overwrites_nothing(fs, web):
    add_blog(web, "http://b.org")
    (fs.folder / "x.warc.gz").write_bytes(gzipped(RECORDS))
    fs("import x.warc.gz --offline")
    assert not web.log and not fs.feeds() and statuses(fs)["b.org/feed"] == "archived"
    fs("poll --once")
    fs("import x.warc.gz --offline")
    fs("poll --once --force")
    assert fs.feeds()["http://b.org/feed"]["title"] == "b.org" and not fs.rows("entries")


@pytest.mark.parametrize(
    ("content", "cause", "kept"),
    [
        (gzipped(RECORDS)[:-200], "cut short, after the record of http://", True),
        (b"".join(RECORDS)[:-900], "cut short", True),
        (gzipped(RECORDS[:2]) + b"\x1f\x8b\x08" + b"\xff" * 99, "damaged", True),
        (b"name,url\n", "not a WARC", False),
        (gzip.compress(b"filedesc://x.arc 0.0.0.0\n"), "ARC file", False),
        (WACZ[:-50], "cut short", False),
        (zipped("a.wacz", zipped("b.wacz", zipped("c.wacz", WACZ))), "more than 3 deep", False),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named_and_what_was_read_is_kept(fs, content, cause, kept):
    (fs.folder / "x").write_bytes(content)
    lines = fs("import x --offline", 1).stderr.splitlines()
    assert cause in lines[0] and (bool(statuses(fs)), len(lines) > 1) == (kept, kept)


def test_a_killed_import_goes_on_in_several_processes(fs):
    luck = random.Random(1)
    feeds = [Blog(f"http://s{number}.org/", f"Blog {number}", entries=2) for number in range(1500)]
    padded = (record(blog.home + "feed", f"{blog.text()}<!--{luck.randbytes(6000).hex()}-->") for blog in feeds)
    (fs.folder / "x.warc.gz").write_bytes(gzipped(padded))
    store, doomed = fs.store(), fs.start("import x.warc.gz --offline")
    wait_for(lambda: store.call("KEYS", "feedspider:import:*"))
    doomed.kill()
    assert "going on" in fs("import x.warc.gz --offline --processes 2").stderr
    assert len(statuses(fs)) == len(feeds)
