"""Groups, seeds, hubs and caps, through the real command."""

import csv
import signal
from collections import Counter

from tests.conftest import wait_for
from tests.localweb.content import Blog, a, add_blog, add_pages, link, page, redirect
from tests.localweb.sample import Sample
from tests.localweb.server import Answer

HUB = "https://www.eurekalert.org/news-releases/"


def test_the_sample_web_gives_each_feed_once_and_each_site_an_outcome(fs, web):
    sample = Sample(web)
    (fs.folder / "sites.csv").write_text(sample.seeds_csv(), encoding="utf-8")
    summary = fs("crawl all -a seeds=sites.csv -O found.csv").stderr
    feeds, sites = fs.feeds(), fs.sites()
    assert sorted(feed["title"] for feed in feeds.values()) == sorted(blog.title for blog in sample.blogs)
    assert len(list(csv.DictReader((fs.folder / "found.csv").open(encoding="utf-8-sig")))) == len(feeds)
    assert max(Counter(web.urls()).values()) == 1
    lab = feeds["http://labs.corvale-college.edu/optics/feed/"]
    assert (lab["organization"], lab["groups"], lab["tier"]) == ("Corvale College", ["edu"], "known")
    assert (lab["found_by"], lab["found_on"]) == ("anchor", "http://labs.corvale-college.edu/optics/")
    assert feeds["http://feeds.feedburner.com/corvale"]["groups"] == ["com", "news"]
    unlucky = {name: site["outcome"] for name, site in sites.items() if site["outcome"] != "feeds found"}
    assert unlucky == {"old-letters.typepad.com": "gone", "quiet-registry.gov": "none", "walled-garden.org": "blocked"}
    assert "gone 1" in summary and summary.endswith("Next: feedspider export -o feeds.opml\n")


def test_a_later_group_uses_the_links_that_the_hub_gave_an_earlier_one(fs, web):
    for origin in ("http://u.edu", "http://v.edu", "http://g.gov", "http://c.com"):
        add_blog(web, origin)
    web.routes |= {
        HUB + "browse": page(a(HUB + "1"), a("?page=2"), a("/about")),
        HUB + "browse?page=2": page(a(HUB + "2")),
        HUB + "1": page(a("http://u.edu/story"), a("http://c.com/")),
        HUB + "2": page(a("http://g.gov/"), a("http://v.edu/")),
    }
    fs("crawl edu -a exclude=.ac.")
    assert set(fs.feeds()) == {"http://u.edu/feed", "http://v.edu/feed"}
    assert not web.hits("//c.com") and not web.hits("//g.gov") and len(web.hits("eurekalert")) == 4
    fs("crawl gov")
    assert list(fs.feeds("--group gov")) == ["http://g.gov/feed"] and len(web.hits("eurekalert")) == 4

    fs.store().call("HSET", "feedspider:visit:eurekalert.org", "hub_due", 0)  # a day has passed
    fs("crawl typepad")
    assert web.urls("eurekalert")[4:] == [HUB + "browse", HUB + "browse?page=2"]


def test_news_takes_news_paths_and_the_listing_that_they_link_to(fs, web):
    add_blog(
        web, "http://start.net", a("http://a.net/press/"), a("http://a.net/impressum"), a("http://news.blogspot.com/")
    )
    web.routes |= {
        "http://a.net/press/": page(a("/follow", "RSS"), a("/shop")),
        "http://a.net/follow": page(a("/all.rss")),
        "http://a.net/all.rss": Blog("http://a.net/").route(),
    }
    fs("crawl news -a seeds=http://start.net")
    assert "http://a.net/all.rss" in fs.feeds()
    assert not web.hits("impressum") and not web.hits("shop") and not web.hits("blogspot")


def test_what_a_narrowed_run_skips_stays_queued(fs, web):
    web.routes["http://u.edu/"] = page(a("/physics/a"), a("/physics/old"), a("/music/a"))
    fs("crawl edu -a seeds=http://u.edu -a include=PHYSICS,optics -a exclude=old")
    assert [hit.path for hit in web.hits() if "feed" not in hit.path and "." not in hit.path] == ["/", "/physics/a"]
    assert fs.sites()["u.edu"]["outcome"] == "unfinished"
    fs("crawl edu -a seeds=http://u.edu")
    assert web.hits("/music/a") and web.hits("/physics/old") and max(Counter(web.urls()).values()) == 1


def test_custom_keeps_to_its_seeds(fs, web):
    add_blog(web, "http://a.net", a("http://b.net/"), a("http://blog.a.net/"))
    add_blog(web, "http://blog.a.net")
    fs("crawl custom -a seeds=http://a.net")
    assert len(fs.feeds("--group custom")) == 2 and not web.hits("b.net")


def test_caps_hold_and_a_higher_one_goes_on(fs, web):
    add_pages(web, "http://a.org", 30)
    assert "cap reached 1" in fs("crawl org -a seeds=http://a.org -a max_pages=5").stderr
    fs("crawl all -a seeds=http://a.org -a max_pages=5")
    assert len(web.hits("/p")) == 4
    fs("crawl org -a seeds=http://a.org -a max_pages=12")
    assert len(set(web.urls("/p"))) == len(web.hits("/p")) == 11


def test_the_domain_cap_spares_only_seeds(fs, web):
    for domain in ("seed.org", "big.org"):
        add_pages(web, f"http://{domain}", 0, *(a(f"http://s{n}.{domain}/") for n in range(6)), a("http://big.org/"))
        web.routes |= {f"http://s{n}.{domain}/": page() for n in range(6)}
    fs("crawl org -a seeds=http://seed.org -a max_domain_pages=3")
    assert Counter(hit.host[-7:] for hit in web.hits() if hit.path == "/") == {"eed.org": 7, "big.org": 3}


def test_a_seed_is_followed_to_www_and_to_another_domain(fs, web):
    add_blog(web, "https://www.new.net")
    web.untrusted.add("old.gov")
    web.routes |= {
        "http://old.gov/": redirect("http://new.net/"),
        "http://new.net/robots.txt": redirect("https://www.new.net/robots.txt"),
        "http://new.net/": redirect("https://www.new.net/"),
    }
    web.untrusted.add("www.old.gov")
    for _ in range(2):
        (feed,) = fs.rows("find old.gov --format jsonl")
        assert feed["url"] == "https://www.new.net/feed"
    assert fs.sites()["old.gov"]["detail"] == "redirects to new.net"
    assert len(web.hits("www.new.net/robots.txt", robots=True)) == 1


def test_ctrl_c_stops_at_once_and_the_next_run_goes_on(fs, web):
    web.latency = 0.1
    add_pages(web, "http://a.org", 12, link("/feed"))
    web.routes["http://a.org/feed"] = Blog("http://a.org/").route()
    web.routes["http://slow.org/"] = lambda hit: page() if len(web.hits("slow.org")) > 1 else Answer(delay=60)
    crawl = fs.start("crawl org -a thorough=1 -a seeds=http://a.org,http://slow.org")
    wait_for(lambda: len(web.hits("/p")) > 2 and web.hits("slow.org"))
    crawl.send_signal(signal.SIGINT)
    assert "Nothing is lost" in crawl.communicate(timeout=20)[1]
    fs("crawl org -a thorough=1 -a seeds=http://a.org,http://slow.org")
    assert len(web.hits("a.org/p")) == 12
    assert {site["outcome"] for site in fs.sites().values()} == {"feeds found", "none"}
