"""A partial look never reads as "none", and one bad link does not write a site off."""

from tests.localweb.content import Blog, a, add_blog, add_pages, page, redirect
from tests.localweb.server import Answer


def test_each_way_to_fall_short_has_its_outcome(fs, web):
    challenge = Answer("", 202, {"x-amzn-waf-action": "challenge"})
    web.routes |= {
        "http://none.org/": Answer(page(), headers={"Content-Type": "text/html; charset=utf8mb4"}),
        "http://challenge.org/": challenge,
        "http://closed.org/": Answer(status=410),
        "http://all-barred.org/robots.txt": "User-agent: *\nDisallow: /",
        "http://listing-barred.org/robots.txt": "User-agent: *\nDisallow: /about",
        "http://listing-barred.org/": page(a("/about/rss", "RSS feeds")),
        "http://feed-refused.org/": page('<meta name="generator" content="WordPress 6">'),
        "http://feed-refused.org/feed/": challenge,
        "http://loop.org/": redirect("/"),
        "http://parent.org/": page(a("http://child.parent.org/")),
        "http://child.parent.org/": challenge,
    }
    expected = {
        "none.org": "none",
        "challenge.org": "blocked",
        "closed.org": "gone",
        "all-barred.org": "barred by robots.txt",
        "listing-barred.org": "barred by robots.txt",
        "feed-refused.org": "blocked",
        "loop.org": "unreachable",
        "parent.org": "blocked",
    }
    (fs.folder / "list.txt").write_text("".join(f"http://{site}\n" for site in expected))
    fs("find --from list.txt")
    assert {name: site["outcome"] for name, site in fs.sites("--from list.txt").items()} == expected


def test_a_bad_deep_link_leads_to_the_front_page(fs, web):
    answers = [
        Answer(status=410),
        Answer(status=500),
        Answer(b"%PDF", headers={"Content-Type": "application/pdf"}),
        redirect("http://b.net/"),
    ]
    for number, answer in enumerate(answers):
        add_blog(web, f"http://s{number}.org")
        web.routes[f"http://s{number}.org/old"] = answer
    assert len(fs("find " + " ".join(f"http://s{number}.org/old" for number in range(4))).stdout.split()) == 4


def test_a_redirect_to_a_broken_origin_costs_only_that_page(fs, web):
    web.untrusted.add("www.a.org")
    web.routes |= {
        "http://a.org/": page(a("/news", "News"), a("/z")),
        "http://a.org/news": redirect("https://www.a.org/newsroom"),
        "http://a.org/z": page(a("/z.rss")),
        "http://a.org/z.rss": Blog("http://a.org/").route(),
    }
    assert fs("find http://a.org").stdout == "http://a.org/z.rss\n"


def test_a_higher_cap_goes_on_where_a_seed_has_moved(fs, web):
    web.routes["http://old.org/"] = redirect("http://new.net/")
    add_pages(web, "http://new.net", 6)
    for cap in (3, 30):
        fs(f"crawl custom -a seeds=http://old.org -a max_pages={cap}")
    assert len(web.hits("/p")) == 6


def test_every_row_of_the_users_list_gets_an_outcome(fs, web):
    add_blog(web, "http://a.org")
    (fs.folder / "list.csv").write_text("name,url\nA,http://a.org\nTwin,htp://a.org/\nBlank,\nTypo,a org\n")
    fs("find --from list.csv")
    rows = fs.rows("export --sites --from list.csv --format jsonl")
    assert sorted((row["organization"], row["outcome"], row["detail"]) for row in rows) == [
        ("A", "feeds found", ""),
        ("Blank", "no address", "line 4"),
        ("Twin", "feeds found", ""),
        ("Typo", "no address", "line 5"),
    ]


def test_a_feed_given_by_hand_is_on_record_while_it_cannot_be_reached(fs, web):
    web.routes["http://a.org/feed"] = Answer(status=503, headers={"Retry-After": "3600"})
    fs("add http://a.org/feed", 1)
    assert fs.json("show http://a.org/feed")["problem"] == "service unavailable"
    add_blog(web, "http://a.org")
    fs("add http://a.org/feed")
    assert [feed["status"] for feed in fs.feeds("--everything").values()] == ["active"]
