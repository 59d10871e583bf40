"""What ends up in the catalogue."""

import time

from feedspider.store.records import Records
from tests.localweb.content import Blog, a, add_blog, link, page, redirect
from tests.localweb.server import Answer


def test_the_forms_of_one_blog_are_one_feed_with_aliases(fs, web):
    blog, burned = Blog("https://a.org/"), "http://feeds.feedburner.com/a"
    web.routes |= {
        "https://a.org/": page(*map(link, ("/atom", "/?feed=rss2", burned, "/feed.json", "http://www.a.org/atom"))),
        "https://a.org/atom": blog.route("atom"),
        "https://a.org/?feed=rss2": redirect("/rss"),
        "https://a.org/rss": blog.route(size=5),
        "https://a.org/feed.json": blog.route("json"),
        burned: blog.route("burned"),
    }
    fs("find https://a.org")
    ((url, feed),) = fs.feeds().items()
    assert url == "https://a.org/atom"
    assert {burned, "https://a.org/?feed=rss2", "https://a.org/rss", "https://a.org/feed.json"} <= set(feed["aliases"])


def test_https_is_preferred_and_a_temporary_redirect_keeps_the_address(fs, web):
    blog = Blog("http://a.org/")
    web.routes |= dict.fromkeys(("http://a.org/feed", "https://www.a.org/feed"), blog.route())
    web.routes |= {
        "http://b.org/feed": redirect("http://cdn.net/b", 302),
        "http://cdn.net/b": Blog("http://b.org/").route(),
    }
    fs("add http://a.org/feed http://b.org/feed")
    fs("add https://www.a.org/feed")
    assert {url: feed["aliases"] for url, feed in fs.feeds().items()} == {
        "https://www.a.org/feed": ["http://a.org/feed"],
        "http://b.org/feed": ["http://cdn.net/b"],
    }


def test_twins_found_by_racing_workers_are_merged(fs, web):
    blog, web.latency = Blog("http://a.org/"), 0.3
    web.routes |= {f"http://mirror{number}.net/feed": blog.route() for number in range(24)}
    adders = [fs.start("add " + " ".join(list(web.routes)[part::3]) + " -s FEEDSPIDER_BATCH=8") for part in range(3)]
    assert [adder.wait() for adder in adders] == [0] * 3
    (feed,) = fs.feeds().values()
    assert len(feed["aliases"]) == 23


def test_a_twin_found_weeks_later_is_merged_and_costs_no_entry(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    time.sleep(1)
    new = [blog.publish() for _ in range(10)]
    web.routes["http://a.org/atom"] = blog.route("atom")
    fs("add http://a.org/atom")
    assert [feed["aliases"] for feed in fs.feeds().values()] == [["http://a.org/atom"]]
    fs("poll --once --force -s FEEDSPIDER_CHECK_LINKS=off")
    assert [entry["url"] for entry in fs.rows("entries")] == new


def test_a_listing_of_250_feeds_does_not_use_up_the_cap(fs, web):
    web.routes["http://a.gov/"] = page(a("/connect", "Subscribe"))
    others = [a(f"/offices/{number}") for number in range(20)]
    web.routes["http://a.gov/connect"] = page(
        *others, *(a(f"/out?c={n}") for n in range(250)), title="News feeds (RSS)"
    )
    web.routes |= {f"http://a.gov/out?c={n}": Blog(f"http://a.gov/{n}/", "Agency", n % 3).route() for n in range(250)}
    assert len(fs("find http://a.gov --max-pages 2").stdout.split()) == 250
    assert len(web.hits("/offices/")) == 3


def test_a_feed_is_credited_to_its_own_site(fs, web):
    burned = "http://feeds.feedburner.com/only"
    web.routes |= {
        burned: Blog("http://s0.org/").route(),
        "http://stranger.net/rss.xml": Blog("http://stranger.net/").route(),
    }
    web.routes |= {f"http://s{n}.org/": page(link(burned), a("http://stranger.net/rss.xml")) for n in range(8)}
    assert fs("find " + " ".join(f"http://s{n}.org" for n in range(8))).stdout == burned + "\n"
    assert len(web.hits("feedburner")) == 1 and len(fs.feeds()) == 2
    assert {site["feeds"] for name, site in fs.sites().items() if name[1].isdigit()} == {1}
    assert [feed["url"] for feed in fs.json("show stranger.net")["feeds"]] == ["http://stranger.net/rss.xml"]


def test_labels_and_filters(fs, web):
    feeds = {
        "stale": Blog("http://a.org/old/", "Old", language="sv", age=400 * 86400).route(),
        "empty": Blog("http://a.org/", "Alerts", 0).route(),
        "comments": Blog("http://a.org/c/", "Comments for A").route(),
        "as-html": "\n\n" + Blog("http://a.org/h/", "Plain").text(),
        "soft": page("Sorry"),
        "api": Answer('{"id": 2}'),
    }
    web.routes |= {f"http://a.org/{name}": route for name, route in feeds.items()}
    web.routes["http://a.org/"] = page(*(link("/" + name) for name in (*feeds, "missing")))
    fs("find --from -", stdin="name;url\nThe Society;http://a.org\n")

    def names(options):
        return sorted(url[13:] for url in fs(f"export {options}").stdout.split())

    assert "Left out: comment feeds 1, dead 2" in fs("export").stderr
    assert names("--organisation society") == ["as-html", "empty", "stale"]
    assert names("--status dead,EMPTY") == ["empty", "missing", "soft"]
    assert names("--kind comments") == ["comments"]
    assert names("--language sv --since 1h --titled") == ["stale"]
    assert names("--since 2090-01-01") == []


def test_guesses_come_only_when_no_declared_feed_works(fs, web):
    add_blog(web, "http://a.org")
    web.routes |= {"http://b.org/": page(link("/old")), "http://b.org/rss.xml": Blog("http://b.org/").route()}
    fs("find http://a.org http://b.org")
    assert web.urls("a.org") == ["http://a.org/", "http://a.org/feed"]
    assert web.urls("b.org")[-1] == "http://b.org/rss.xml" and fs.feeds()["http://b.org/rss.xml"]["found_by"] == "guess"


def test_opml_files_frames_and_refreshes_are_followed(fs, web):
    web.routes |= {
        "http://a.org/": '<html><meta http-equiv="refresh" content="0; url=/en/"></html>',
        "http://a.org/en/": '<html><frameset><frame src="menu"></frameset></html>',
        "http://a.org/en/menu": page(a("/all.opml")),
        "http://a.org/all.opml": '<opml><body><outline xmlUrl="/one"/></body></opml>',
        "http://a.org/one": Blog("http://a.org/").route(),
    }
    assert [feed["found_by"] for feed in fs.rows("find http://a.org --format jsonl")] == ["opml"]


def test_a_known_site_answers_from_the_catalogue_and_takes_its_new_name(fs, web):
    add_blog(web, "http://a.org", a("http://lab.a.org/"))
    add_blog(web, "http://lab.a.org")
    fs("crawl org -a seeds=http://a.org")
    before = len(web.log)
    assert len(fs("find --from -", stdin="url,name\na.org,Society\nlab.a.org,Lab\n").stdout.split()) == 2
    assert [feed["organization"] for feed in fs.feeds().values()] == ["Society", "Lab"] and len(web.log) == before


def test_a_removed_feed_stays_out_until_it_is_added(fs, web):
    blog = add_blog(web, "http://a.org")
    fs("find http://a.org")
    fs("remove http://a.org/feed")
    fs("reset")
    web.routes |= {"http://a.org/": page(link("/feed"), link("/atom")), "http://a.org/atom": blog.route("atom")}
    assert fs("find http://a.org").stdout == "" and len(web.urls("a.org/atom")) >= 1
    fs("add http://a.org/feed")
    assert [feed["tier"] for feed in fs.feeds().values()] == ["known"]


def test_a_catalogue_moves_whole_and_without_a_request(fs, other, web):
    blog = add_blog(web, "http://a.org", link("/atom"), link("/gone"))
    web.routes["http://a.org/atom"] = blog.route("atom")
    for line in (
        "find http://a.org",
        "add http://a.org/feed --tier fast",
        "poll --once --force",
        "remove http://b.org/x",
    ):
        fs(line)
    copy, before = fs("export --everything --format jsonl").stdout, len(web.log)
    assert "3 feeds restored" in other("add -", stdin=copy).stderr
    assert "3 here already" in other("add -", stdin=copy).stderr
    assert sorted(record for _, record in Records(other.store()).all()) == sorted(
        r for _, r in Records(fs.store()).all()
    )
    assert len(web.log) == before
    assert "1 not modified" in other("poll --once --force --tier fast").stderr


def test_a_link_that_redirects_to_a_feed_elsewhere_is_the_sites_feed(fs, web):
    burned = "http://feeds.feedburner.com/x"
    web.routes |= {
        "http://a.edu/": page(a("/rss", "RSS")),
        "http://a.edu/rss": redirect(burned),
        burned: Blog("http://blog.net/").route(),
    }
    assert fs("find http://a.edu").stdout == burned + "\n"


def test_a_feed_is_asked_for_as_a_feed_and_a_cookie_lasts_for_its_redirects(fs, web):
    feed = Blog("http://a.org/").route()
    gate = Answer(status=302, headers={"Location": "/feed.xml", "Set-Cookie": "seen=1"})
    web.routes["http://a.org/feed.xml"] = lambda hit: feed(hit) if "cookie" in hit.headers else gate
    fs("add http://a.org/feed.xml")
    fs("poll --once --force")
    assert [hit.headers.get("cookie") for hit in web.log] == [None, "seen=1"] * 2
    assert all(hit.headers["accept"].startswith("application/rss+xml") for hit in web.log)


def test_a_declared_feed_is_tried_as_written_if_it_needs_its_session_id(fs, web):
    web.routes["http://a.org/"] = page(link("/bills.rss?session_id=103"))
    web.routes["http://a.org/bills.rss?session_id=103"] = Blog("http://a.org/").route()
    assert fs("find http://a.org").stdout == "http://a.org/bills.rss?session_id=103\n"
