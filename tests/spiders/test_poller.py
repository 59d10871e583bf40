"""The poller, through the real command."""

import json
import time

from feedspider.store.archive import Archive
from feedspider.store.entries import Entries
from feedspider.store.records import Records
from tests.conftest import wait_for
from tests.localweb.content import Blog, add_blog, link, page, redirect
from tests.localweb.server import Answer

ROUND = "poll --once --force"


def published(web, blog):
    web.routes[url := blog.publish()] = page()
    return url


def test_unchanged_feeds_cost_a_304_and_new_entries_come_once_with_one_head(fs, web):
    blogs = [add_blog(web, f"http://s{number}.org") for number in range(6)]
    fs("add " + " ".join(blog.home + "feed" for blog in blogs))
    assert "0 polls" in fs("poll --once").stderr
    fs(ROUND)
    assert [hit.status for hit in web.log[6:]] == [304] * 6 and fs("entries").stdout == ""
    new = [published(web, blog) for blog in blogs[:3]]
    fs(ROUND)
    fs(ROUND)
    entries = fs.rows("entries --since 1h --group org")
    assert (
        sorted(entry["url"] for entry in entries) == new == sorted(hit.url for hit in web.log if hit.method == "HEAD")
    )
    assert {entry["link_status"] for entry in entries} == {200} and fs("entries --group gov").stdout == ""
    shown = fs.json("show http://s0.org/feed")
    assert [(poll["status"], poll["new_entries"]) for poll in shown["polls"]] == [(304, 0), (200, 1), (304, 0)]
    assert entries[0]["feed"] in {feed["id"] for feed in fs.feeds().values()} and shown["next_poll_reason"]
    polling = fs.json("status")["polling"]
    assert polling["share_304"] == round(15 / 18, 3) and polling["bytes_saved"] > 15_000


def test_link_checks_follow_redirects_and_fall_back_to_get(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    web.routes[blog.publish()] = lambda hit: Answer(status=405) if hit.method == "HEAD" else page()
    web.routes[blog.publish()] = redirect("/nowhere")
    fs(ROUND)
    assert [entry["link_status"] for entry in sorted(fs.rows("entries"), key=lambda entry: entry["url"])] == [200, 404]


def test_a_link_check_that_cannot_be_made_holds_the_entry_back_only_so_long(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    web.routes[blog.publish()] = Answer(delay=60)
    poller, store = fs.start("poll --force"), fs.store()
    (key,) = wait_for(lambda: store.call("ZRANGE", "feedspider:unchecked", 0, -1))
    store.call("ZINCRBY", "feedspider:unchecked", -55_000, key)
    assert [entry["link_status"] for entry in wait_for(lambda: fs.rows("entries"))] == [None] and poller.poll() is None


def test_a_story_in_two_feeds_of_a_site_is_one_entry(fs, web):
    section, top = Blog("http://a.org/s/", "Sport"), Blog("http://a.org/t/", "Top")
    web.routes |= {"http://a.org/s": section.route(), "http://a.org/t": top.route()}
    fs("add http://a.org/s http://a.org/t")
    url = published(web, section)
    top.entries.insert(0, section.entries[0])
    fs(ROUND)
    assert [entry["url"] for entry in fs.rows("entries")] == [url]


def test_a_killed_poller_loses_and_repeats_nothing(fs, web):
    blogs = [add_blog(web, f"http://s{number}.org") for number in range(30)]
    fs("add " + " ".join(blog.home + "feed" for blog in blogs))
    new, web.latency = [published(web, blog) for blog in blogs], 0.2
    doomed = fs.start(ROUND + " -s FEEDSPIDER_BATCH=5")
    wait_for(lambda: sum(hit.method == "HEAD" for hit in web.log) > 3)
    doomed.kill()
    fs("poll --once --processes 2")
    assert sorted(entry["url"] for entry in fs.rows("entries")) == sorted(new)


def test_ping_and_follow(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    fs.start("poll")
    follower = fs.start("entries --follow")
    for target in ("http://a.org/feed", "a.org"):
        url = published(web, blog)
        fs(f"ping {target}")
        wait_for(lambda: web.hits(url))  # noqa: B023
        assert json.loads(follower.stdout.readline())["url"] == url


def test_an_alias_takes_over_and_a_feed_without_one_is_retired_and_replaced(fs, web):
    blog = Blog("http://a.org/", entries=30)
    web.routes |= {"http://a.org/f": blog.route(size=20), "http://a.org/atom": blog.route("atom")}
    add_blog(web, "http://b.org")
    fs("add http://a.org/f http://a.org/atom http://b.org/feed")
    identity, url = fs.feeds()["http://a.org/f"]["id"], published(web, blog)
    web.routes |= dict.fromkeys(("http://a.org/f", "http://b.org/feed"), Answer(status=410))
    web.routes["http://a.org/atom"] = blog.route("atom", 30)
    web.routes |= {"http://b.org/": page(link("/new")), "http://b.org/new": Blog("http://b.org/n/", "Anew").route()}
    fs(ROUND)
    feeds = fs.feeds("--everything")
    assert feeds["http://a.org/atom"]["id"] == identity and [entry["url"] for entry in fs.rows("entries")] == [url]
    assert (feeds["http://b.org/feed"]["status"], feeds["http://b.org/new"]["status"]) == ("retired", "active")


def test_a_lasting_301_moves_the_feed_and_a_302_does_not(fs, web):
    for name, status in (("a", 301), ("b", 302)):
        web.routes[f"http://new-{name}.org/feed"] = add_blog(web, f"http://{name}.org").route()
        fs(f"add http://{name}.org/feed")
        web.routes[f"http://{name}.org/feed"] = redirect(f"http://new-{name}.org/feed", status)
    ids = {feed["id"] for feed in fs.feeds().values()}
    for _ in range(4):
        fs(ROUND)
    assert {url: feed["id"] in ids for url, feed in fs.feeds().items()} == {
        "http://b.org/feed": True,
        "http://new-a.org/feed": True,
    }
    assert len(web.hits("//a.org")) == 4 and {hit.status for hit in web.hits("new-")} == {200, 304}


def test_a_503_holds_back_only_its_feed_even_when_forced(fs, web):
    add_blog(web, "http://a.org")
    web.routes["http://a.org/busy"] = Blog("http://a.org/b/", "Busy").route()
    fs("add http://a.org/feed http://a.org/busy")
    web.routes["http://a.org/busy"] = Answer(status=503, headers={"Retry-After": "7200"})
    fs(ROUND)
    fs(ROUND)
    assert (len(web.hits("/busy")), len(web.hits("/feed"))) == (2, 3)
    assert fs.json("status")["polling"]["tiers"]["known"] == {"feeds": 2, "due": 0, "lag_seconds": 0}


def test_tiers_are_served_in_order_and_robots_bind_only_discovered_feeds(fs, web):
    for name in ("extra", "known", "fast", "barred"):
        add_blog(web, f"http://{name}.org", link("/comments/feed"))
    web.routes["http://extra.org/comments/feed"] = Blog("http://extra.org/c/").route()
    fs("find http://extra.org http://barred.org")
    web.routes |= {f"http://{name}.org/robots.txt": "User-agent: *\nDisallow: /" for name in ("known", "barred")}
    fs.store().delete_matching("robots:http://barred*")
    fs("add http://known.org/feed")
    fs("add http://fast.org/feed --tier fast")
    web.log.clear()
    fs(ROUND + " -s FEEDSPIDER_BATCH=1")
    assert web.urls() == [f"http://{name}.org/feed" for name in ("fast", "known", "extra")]


def test_our_own_outage_is_held_against_no_feed(fs, web):
    add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    web.stop()
    assert "network cannot be reached" in fs(ROUND, 1).stderr
    assert Records(fs.store()).at("http://a.org/feed").failures == 0
    web.start()
    assert "1 not modified" in fs("poll --once").stderr


def test_the_stream_is_bounded_but_the_archive_is_whole(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    fs.env |= {"FEEDSPIDER_STREAM_LENGTH": "3", "FEEDSPIDER_CHECK_LINKS": "no"}
    new = [blog.publish() for _ in range(8)]
    fs(ROUND)
    store = fs.store()
    assert len(Entries(store).after((0, 0))) == 3
    (day,) = Archive(store).folder.glob("*.jsonl")
    assert day.stem == time.strftime("%Y-%m-%d", time.gmtime())
    day.write_bytes(day.read_bytes()[:-30])  # as a crash in the middle of a write leaves it
    new.append(blog.publish())
    fs(ROUND)
    assert [json.loads(line)["url"] for line in day.read_text().splitlines()] == new
    assert [entry["url"] for entry in fs.rows("entries")] == new


def test_a_correction_is_given_only_when_asked_for(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    url, _, when = blog.entries[0]
    blog.entries[0] = url, "A better title", when
    new = published(web, blog)
    fs(ROUND)
    assert [entry["url"] for entry in fs.rows("entries")] == [new]
    assert {entry["url"]: entry["correction"] for entry in fs.rows("entries --updates")} == {new: False, url: True}


def test_the_stream_is_bounded_in_bytes(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    new = [blog.publish(f"{number} " + "word " * 60_000) for number in range(6)]
    fs(ROUND + " -s FEEDSPIDER_STREAM_BYTES=700000 -s FEEDSPIDER_CHECK_LINKS=off")
    assert fs.store().call("XLEN", "feedspider:entries") == 2
    assert [entry["url"] for entry in fs.rows("entries")] == new


def test_a_fixed_schedule_holds_for_a_feed_that_is_added_meanwhile(fs, web):
    add_blog(web, "http://a.org")
    fs.start("poll --every 1s")
    wait_for(lambda: fs.json("status")["workers"])
    fs("add http://a.org/feed")
    assert wait_for(lambda: len(web.hits("/feed")) > 2)
