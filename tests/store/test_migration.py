"""A store that version 0.1.0 wrote."""

import json
import time
from pathlib import Path

import pytest

from feedspider.config import Config
from feedspider.store.connection import Store
from feedspider.store.records import Records
from tests.conftest import wait_for
from tests.localweb.content import page
from tests.store.format1_web import WHEN, serve

FROZEN = json.loads(Path(__file__).with_name("format1.json").read_text())
CHANGED_SINCE = ("groups", "status")  # by the group "other", and by the passing of time


@pytest.fixture
def old(fs):
    store = Store(Config.of({}, {"FEEDSPIDER_DATA_DIR": fs.data, "FEEDSPIDER_LINGER": 20}))
    store.batch([[part.encode("latin-1") for part in command] for command in FROZEN["commands"]])
    (fs.data / "entries").mkdir()
    for name, text in FROZEN["archive"].items():
        (fs.data / "entries" / name).write_text(text)
    return store


def assert_same(rows, old_rows, key):
    for old_row in old_rows:
        row = rows[old_row[key]]
        assert {name: value for name, value in old_row.items() if name not in CHANGED_SINCE}.items() <= row.items()
        assert set(row["groups"]) - {"other"} == set(old_row["groups"])


def test_feeds_sites_and_counts_arrive(fs, old):
    assert "Upgrading" in fs("status").stderr and "Upgrading" not in fs("status").stderr
    feeds = fs.feeds("--everything")
    assert_same(feeds, FROZEN["feeds"], "url")
    assert_same(fs.sites("--everything"), FROZEN["sites"], "site")
    assert len(feeds) == len(FROZEN["feeds"]) and list(fs.feeds("--group other")) == ["http://verein.de/feed.xml"]
    assert fs.json("show http://verein.de/feed.xml")["polls"][0]["status"] == "not a feed"
    status = fs.json("status")
    assert (status["groups"]["all"]["feeds"], status["links"]["stored"], status["polling"]["entries"]) == (2, 7, 2)


def test_entries_arrive_and_none_is_repeated(fs, web, old):
    blogs = serve(web)
    for number in (12, 13, 14, 15):
        web.routes[blogs["agency.gov"].publish(when=WHEN + 3600 * number)] = page()
    for _ in range(2):
        fs("poll --once --force")
    entries = fs.rows("entries")
    assert [entry["title"] for entry in entries] == [f"Post {number} of agency.gov" for number in (12, 13, 14, 15)]
    assert {(entry["organization"], *sorted(entry)) for entry in entries[:-1]} == {("The Agency", *sorted(entries[-1]))}


def test_queued_work_goes_on_and_nothing_is_fetched_again(fs, web, old):
    serve(web)
    worker = fs.start("worker")
    wanted = {"http://big.edu/deep.xml", "http://linked.net/feed", "http://late.org/feed.xml"}
    wait_for(lambda: wanted <= set(fs.feeds()))
    worker.terminate()
    assert "http://big.edu/" not in web.urls() and not web.hits("agency.gov/feed")


def test_a_copy_of_the_catalogue_can_still_be_added(fs):
    assert f"{len(FROZEN['feeds'])} feeds restored" in fs("add -", stdin=FROZEN["copy"]).stderr
    assert_same(fs.feeds("--everything"), FROZEN["feeds"], "url")


def test_it_is_refused_while_an_old_worker_is_live(fs, old):
    old.call("HSET", "feedspider:workers", "host:7", json.dumps({"job": "poll", "at": time.time()}))
    assert "an older feedspider is running (host:7)" in fs("export", 1).stderr
    assert old.call("HGET", "feedspider:meta", "format") == b"1"


def test_it_goes_on_after_a_kill(fs, old):
    sites = [f"s{number}.org" for number in range(6000)]
    old.batch([("HSET", f"feedspider:site:{site}", "origin", f"https://{site}") for site in sites])
    old.batch([("ZADD", f"feedspider:q:{site}", 100 * 65536 + 64, "/a") for site in sites])
    for sign in ("visit:s5*", "queue:links s5*"):
        doomed = fs.start("status")
        wait_for(lambda: old.call("KEYS", f"feedspider:{sign}"))  # noqa: B023
        doomed.kill()
        assert old.call("HEXISTS", "feedspider:meta", "migration_step")
        old.call("DEL", "feedspider:migration-lock")  # or the test would wait for it to run out
    assert fs.json("status")["links"]["stored"] == 6007 == int(old.call("HGET", "feedspider:meta", "links"))
    assert Records(fs.store()).size() == len(FROZEN["feeds"]) and not old.call("KEYS", "feedspider:q:*")
