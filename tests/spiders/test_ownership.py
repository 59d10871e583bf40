"""Copies, merges that are undone, moves and removals, through the real commands."""

import time

import pytest

from tests.localweb.content import Blog, add_blog, link, page, redirect
from tests.localweb.server import Answer

ROUND = "poll --once --force -s FEEDSPIDER_CHECK_LINKS=off"
OWN, MIRROR = "http://agency.gov/latest/feed.xml", "http://m.com/f.xml"


def titles(fs, options=""):
    return [(entry["feed_url"], entry["title"]) for entry in fs.rows(f"entries {options}")]


def twin_of(blog):
    twin = Blog(blog.home, blog.title, entries=0)
    twin.entries = list(blog.entries)
    return twin


@pytest.fixture
def mirrored(fs, web):
    blog = Blog("http://agency.gov/", "Agency news")
    mirror = twin_of(blog)
    web.routes |= {"http://agency.gov/": page(link(OWN)), OWN: blog.route()}
    web.routes |= {"http://m.com/": page(link(MIRROR)), MIRROR: mirror.route()}
    (fs.folder / "agency.gov.csv").write_text("name,url\nThe Agency,http://agency.gov")
    (fs.folder / "m.com.csv").write_text("name,url\nStranger,http://m.com")
    return blog, mirror


@pytest.mark.parametrize("order", [("agency.gov", "m.com"), ("m.com", "agency.gov")])
def test_a_mirror_takes_nothing_of_the_feed_whichever_is_met_first(fs, mirrored, order):
    blog, mirror = mirrored
    for site in order:
        assert fs(f"find --from {site}.csv").stdout
        fs(ROUND)
    assert [(f["url"], f["groups"], f["organization"]) for f in fs.feeds().values()] == [(OWN, ["gov"], "The Agency")]
    mirror.publish("Cheap pills")
    blog.publish("A new rule")
    for _ in range(4):
        fs(ROUND)
    assert titles(fs, "--group gov") == [(OWN, "A new rule")]
    assert [(f["organization"], f["aliases"]) for f in fs.feeds().values()] == [("The Agency", []), ("Stranger", [])]


def test_a_mirror_never_stands_in_and_can_be_removed_alone(fs, web, mirrored):
    fs("find http://agency.gov")
    fs("find http://m.com")
    web.routes[OWN] = Answer(status=410)
    fs(ROUND)
    assert {url: feed["status"] for url, feed in fs.feeds("--everything").items()} == {OWN: "retired"}
    assert "0 feeds removed" in fs(f"remove {MIRROR}").stderr
    assert {url: feed["status"] for url, feed in fs.feeds("--everything").items()} == {
        OWN: "retired",
        MIRROR: "removed",
    }


@pytest.fixture
def counties(fs, web):
    """Nothing tells these two apart for now."""
    north = Blog("http://alerts.gov/", "Alerts", entries=3)
    south = twin_of(north)
    web.routes |= {"http://alerts.gov/n.xml": north.route(), "http://alerts.gov/south.xml": south.route()}
    fs("add http://alerts.gov/south.xml")
    fs("add http://alerts.gov/n.xml")
    assert list(fs.feeds()) == ["http://alerts.gov/n.xml"]
    return north, south


def test_a_wrong_merge_is_undone_by_the_poller_with_the_missed_entry(fs, counties):
    north, south = counties
    south.publish("Evacuate the south")
    north.publish("Fog in the north")
    for _ in range(6):
        fs(ROUND)
    assert titles(fs) == [
        ("http://alerts.gov/n.xml", "Fog in the north"),
        ("http://alerts.gov/south.xml", "Evacuate the south"),
    ]
    assert len({feed["id"] for feed in fs.feeds().values()}) == 2


def test_add_of_an_alias_checks_at_once(fs, counties):
    _, south = counties
    for blog in counties:
        blog.publish("A storm everywhere", when=int(time.time()) // 60 * 60)
    assert fs("add http://alerts.gov/south.xml").stdout == "http://alerts.gov/n.xml\n"
    south.publish("Evacuate the south")
    assert fs("add http://alerts.gov/south.xml").stdout == "http://alerts.gov/south.xml\n"
    assert titles(fs) == [("http://alerts.gov/south.xml", "Evacuate the south")]


def test_a_redirect_to_another_publication_is_a_failure(fs, web):
    add_blog(web, "http://agency.gov")
    fs("find http://agency.gov")
    add_blog(web, "http://casino.com")
    web.routes["http://agency.gov/feed"] = redirect("http://casino.com/feed")
    web.routes["http://agency.gov/"] = page(link("/new.xml"))
    web.routes["http://agency.gov/new.xml"] = Blog("http://agency.gov/", "What is new").route()
    for _ in range(3):
        fs(ROUND)
    assert list(fs.feeds()) == ["http://agency.gov/feed", "http://agency.gov/new.xml"] and titles(fs) == []
    assert fs.json("show http://agency.gov/feed")["problem"] == "redirects to another publication"


def test_a_feed_goes_where_it_says_it_has_moved_if_it_is_there(fs, web):
    blog = add_blog(web, "http://a.org")
    add_blog(web, "http://stranger.com")
    web.routes["http://new.org/feed"] = blog.route()
    fs("add http://a.org/feed")
    for target, listed in (("stranger.com", "a.org"), ("new.org", "new.org")):
        tag = f'<i:new-feed-url xmlns:i="http://www.itunes.com/dtds/podcast-1.0.dtd">http://{target}/feed</i:new-feed-url>'
        web.routes["http://a.org/feed"] = blog.text().replace("<channel>", "<channel>" + tag)
        fs(ROUND)
        assert list(fs.feeds()) == [f"http://{listed}/feed"]


def test_remove_takes_a_sites_own_feeds_and_says_what_it_did(fs, web):
    add_blog(web, "http://a.com", link("http://b.org/feed"), link("http://blog.a.com/feed"))
    add_blog(web, "http://blog.a.com")
    add_blog(web, "http://b.org")
    fs("find http://a.com")
    assert "0 feeds removed." in fs("remove a.com/unknown.xml c.com").stderr and len(fs.feeds()) == 3
    assert "2 feeds removed" in fs("remove a.com").stderr and list(fs.feeds()) == ["http://b.org/feed"]
    assert "0 feeds removed" in fs("remove http://a.com/feed").stderr
