"""What `report` counts."""

from msgspec.structs import replace

from feedspider.model.failures import Failure
from feedspider.model.feeds import PAGE, Kind, State
from feedspider.store.records import Records
from tests.localweb.content import Blog

CHANGES = [
    {"failures": 6, "failure": Failure.SERVER},
    {"failures": 30, "failure": Failure.SERVER, "state": State.DEAD},
    {"failures": 1, "failure": Failure.TIMEOUT, "format": PAGE},
    {"failures": 2, "failure": Failure.DNS, "state": State.REMOVED},
    {"failure": Failure.BARRED, "state": State.UNVERIFIED},
    {"kind": Kind.TOPIC},
    {"kind": Kind.COMMENTS},
    {"state": State.ARCHIVED},
]


def test_failing_feeds_are_counted_by_cause_and_the_rest_by_why_they_are_left_out(fs, web, store):
    urls = [f"http://site{n}.org/feed" for n in range(len(CHANGES))]
    for url in urls:
        web.routes[url] = Blog(url.removesuffix("feed"), url).route()
    fs("add " + " ".join(urls))
    records = Records(store)
    for url, change in zip(urls, CHANGES, strict=True):
        records.edit(records.at(url).id, lambda feed, change=change: replace(feed, **change))

    report = fs.json("report --html r.html")
    assert report["failing"] == {"server error": 2, "timed out": 1} and report["total"] == 1
    reasons = ("dead", "substitutes", "removed", "unverified", "topic", "comments", "archived")
    assert report["left_out"] == dict.fromkeys(reasons, 1)
    assert "failing because feeds server error 2 timed out 1" in " ".join(fs("report").stdout.split())
    page = (fs.folder / "r.html").read_text(encoding="utf-8")
    assert "<td>server error</td><td>2</td>" in page and "in place of a feed</td><td>1</td>" in page
