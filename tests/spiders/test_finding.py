"""What is fetched and what is spared, through the real commands."""

import time

import pytest

from feedspider.model.failures import Failure
from feedspider.model.groups import Groups
from feedspider.model.replies import Reply
from feedspider.read.meaning import judged
from feedspider.read.pages.addresses import Look, look_of
from feedspider.read.pages.hubs import is_hub_listing
from tests.conftest import wait_for
from tests.localweb.content import Blog, a, add_blog, add_pages, link, page, redirect
from tests.localweb.server import Answer

A = "http://a.org"


def kinds(fs):
    return {url.removeprefix(A): feed["kind"] for url, feed in fs.feeds("--everything").items()}


def part_of(blog, title, numbers):
    part = Blog(blog.home, title, entries=0)
    part.entries = [blog.entries[number] for number in numbers]
    return part.route()


def test_topics_are_known_by_address_by_family_and_by_having_no_dates(fs, web):
    terms = [f"/categories/{name}/index.xml" for name in "abcdef"]
    family = [f"/rubrik/{name}/feed.xml" for name in ("cats", "dogs", "owls")]
    declared = [*terms, *family, "/contact/index.xml", "/alerts/index.xml", "/sport/rss.xml"]
    blog = add_blog(web, A, *map(link, declared), a("/rss", "RSS"))
    web.routes |= {A + path: part_of(blog, path, [number]) for number, path in enumerate(terms + family)}
    web.routes |= {A + path: part_of(blog, path, []) for path in ("/contact/index.xml", "/alerts/index.xml")}
    web.routes[A + "/sport/rss.xml"] = Blog(A + "/", "Sport").route()
    web.routes[A + "/rss"] = page(a(terms[5]), title="RSS feeds")
    fs(f"find {A}")
    assert kinds(fs) == {
        **dict.fromkeys([*terms[:2], *family, "/contact/index.xml"], "topic"),
        **dict.fromkeys(["/feed", terms[5], "/alerts/index.xml", "/sport/rss.xml"], "posts"),
    }
    assert "topic feeds 6" in fs("export").stderr and not fs.feeds("--kind topic")[A + terms[0]]["tier"]
    fs(f"find {A} --thorough")
    assert kinds(fs)[terms[4]] == "topic"


def test_a_topic_is_listed_while_it_is_all_that_the_site_has_or_if_its_page_was_named(fs, web):
    for name in ("x", "y"):
        web.routes[f"{A}/category/{name}/feed/"] = Blog(A + "/", name).route()
    web.routes |= {A + "/": page(link("/category/x/feed/")), A + "/category/y/": page(link("feed/"))}
    assert fs(f"find {A}").stdout == A + "/category/x/feed/\n"
    add_blog(web, A)
    fs(f"find {A}/category/y/ --again")
    assert kinds(fs) == {"/category/x/feed/": "topic", "/category/y/feed/": "posts", "/feed": "posts"}


def test_a_site_is_left_when_nothing_is_promising_and_a_thorough_run_goes_on(fs, web):
    add_pages(web, A, 30)
    fs(f"find {A}")
    site = fs.sites()["a.org"]
    assert (site["outcome"], site["pages"]) == ("none", 14) and "stopped early" in site["detail"]
    fs(f"find {A} --thorough")
    assert (fs.sites()["a.org"]["detail"], len(web.hits("/p")), len(set(web.urls()))) == ("", 30, len(web.urls()))


def test_editions_and_undeclared_folders_go_before_pagination(fs, web):
    add_blog(web, A, a("/es"), a("/news/", "News"))
    web.routes[A + "/news/"] = page(*(a(f"/news/?page={number}", "News") for number in range(59)))
    web.routes |= {A + "/es": page(link("/es/rss.xml")), A + "/es/rss.xml": Blog(A + "/es", "Noticias").route()}
    web.routes |= {"http://b.org/tool/": page(), "http://b.org/tool/index.xml": Blog("http://b.org/", "Tool").route()}
    web.routes |= {"http://c.org/": page(a("/news/")), "http://c.org/news/": page()}
    web.routes["http://c.org/news/rss.xml"] = Blog("http://c.org/", "News").route()
    assert len(fs(f"find {A} http://b.org/tool/ http://c.org").stdout.split()) == 4 and not web.hits("?page")


def test_a_hosted_blog_costs_three_requests(fs, web):
    origin = "http://x.wordpress.com"
    blog = Blog(origin + "/")
    web.routes[origin + "/"] = page(link("/feed/"), link("/comments/feed/"), a("/feed/atom/"), a("/subscribe"))
    web.routes |= {origin + "/feed/": blog.route(), origin + "/feed/atom/": blog.route("atom")}
    fs(f"crawl wordpress -a seeds={origin}")
    assert [hit.path for hit in web.log] == ["/robots.txt", "/", "/feed/"] and not fs.sites("--group news")
    fs(f"crawl wordpress -a seeds={origin} -a thorough=1")
    assert fs.feeds()[origin + "/feed/"]["aliases"] == [origin + "/feed/atom/"]


def test_a_sites_habit_with_slashes_is_learnt_once(fs, web):
    names = ["/one", "/two", "/three"]
    web.routes[A + "/"] = page(*map(a, [*names, "/one/", "/index.html", "/a"]))
    web.routes |= {A + name: redirect(name + "/") for name in names} | {A + name + "/": page() for name in names}
    web.routes |= {A + "/a": page(link("/f.xml")), A + "/f.xml": Blog(A + "/").route()}
    assert fs(f"find {A}").stdout == A + "/f.xml\n"
    assert [hit.status for hit in web.log].count(301) == 1 and not web.hits("index.html")


def test_a_splash_page_does_not_use_up_a_link(fs, web):
    web.routes[A + "/"] = page('<meta http-equiv="refresh" content="0; url=/home">', a("/x", "News"))
    web.routes |= {
        A + "/home": page(a("/x", "News")),
        A + "/x": page(link("/f.xml")),
        A + "/f.xml": Blog(A + "/").route(),
    }
    assert fs(f"find {A}").stdout == A + "/f.xml\n"


def test_the_links_of_a_nofollow_page_are_not_followed(fs, web):
    add_blog(web, A, '<meta name="ROBOTS" content="noindex, NOFOLLOW">', a("/x"))
    web.routes["http://b.org/"] = Answer(page(a("/x")), headers={"X-Robots-Tag": "nofollow"})
    web.routes["http://c.org/"] = Answer(page(a("/y")), headers={"X-Robots-Tag": "otherbot: noindex, nofollow"})
    assert fs(f"find {A} http://b.org http://c.org").stdout == A + "/feed\n"
    assert not web.hits("/x") and web.hits("/y") and "nofollow" in fs.sites()["b.org"]["detail"]


def test_a_civicplus_town_is_found_by_its_platform(fs, web):
    web.routes[A + "/"] = page('<span class="cpBylineTextTS">', a("/RSS.aspx", "RSS"))
    web.routes[A + "/robots.txt"] = "User-agent: *\nDisallow: /RSS.aspx"
    web.routes[feed := A + "/RSSFeed.aspx?ModID=1&CID=All-newsflash.xml"] = Blog(A + "/").route()
    assert fs(f"find {A}").stdout == feed + "\n"


@pytest.mark.parametrize(
    ("status", "body", "failure"),
    [
        (200, '<html><script src="/_Incapsula_Resource?SWJIYLWA=1"></script><body>\n</body>', Failure.BLOCKED),
        (200, '<html><script src="/_Incapsula_Resource?SWJIYLWA=1"></script><body><p>Hello', None),
        (200, "<!DOCTYPE html><title>Client Challenge</title>", Failure.BLOCKED),
        (200, '<html><script>window["bobcmn"] = "1"</script>', Failure.BLOCKED),
        (200, '<html><title>Einen Moment</title><script id="anubis_version">', Failure.BLOCKED),
        (307, "<html><script>sucuri_cloudproxy_js=''</script>", Failure.BLOCKED),
        (200, '<!DOCTYPE html><script>window.location.href="/lander"</script>', Failure.PARKED),
        (200, "<html><title>Access Denied: a report</title>", None),
    ],
)
def test_challenges_and_parking_pages(status, body, failure):
    assert judged(Reply(A + "/", status, {}, body.encode()), 0).failure is failure


def test_words_count_only_whole_and_in_the_path():
    urls = ("https://ilmanifesto.it/feed", "https://a.org/manifesto/rss.xml", "https://a.org/manifest.json")
    assert list(map(look_of, urls)) == [Look.FEED, Look.FEED, Look.NEVER]
    assert all("news" in Groups().of(f"https://a.de/{word}/") for word in ("nachrichten", "nyheter", "actualites"))


def test_a_hub_may_page_by_path():
    paths = ("/r/browse/all/2", "/r/browse?page=2", "/r/browse/all", "/r/10234", "/r/browse/a-release")
    assert [is_hub_listing(path, "/r/browse") for path in paths] == [True, True, True, False, False]


def test_find_says_when_an_answer_is_old_and_looks_again_if_it_was_refused(fs, web):
    add_blog(web, A)
    web.routes["http://b.org/"] = Answer(status=403)
    assert "earlier visit" not in fs(f"find {A} http://b.org").stderr
    add_blog(web, "http://b.org")
    assert "earlier visit, on 20" in fs(f"find {A}").stderr and fs("find http://b.org").stdout
    for step in (f"find {A} --again", "reset a.org", f"find {A}"):
        fs(step)
    fs.store().call("HSET", "feedspider:visit:a.org", "visited", 1_000_000_000)
    assert fs.sites()["a.org"]["visited"] == "2001-09-09T01:46:40Z"
    fs(f"find {A} http://b.org")
    assert (web.urls().count(A + "/"), web.urls().count("http://b.org/")) == (4, 2)


def test_a_worker_revisits_its_seeds(fs, web):
    web.routes[A + "/"] = page(a("/x"))
    web.routes[A + "/x"] = page()
    fs(f"seed {A}")
    fs.start("worker -s FEEDSPIDER_REVISIT=2s")
    wait_for(lambda: web.hits("/x"))
    web.routes |= {A + "/x": page(link("/f.xml")), A + "/f.xml": Blog(A + "/").route()}
    assert wait_for(fs.feeds)


def test_changed_since_gives_what_has_appeared_moved_or_died(fs, web):
    blogs = {name: add_blog(web, f"http://{name}.org") for name in "abcd"}
    fs("add http://a.org/feed http://b.org/feed http://c.org/feed")
    web.routes |= {A + "/feed": redirect("/new"), A + "/new": blogs["a"].route()}
    for _ in range(2):
        time.sleep(0.5)  # times are in whole seconds
        fs("poll --once --force")
    since = fs.json("show http://a.org/feed")["polls"][0]["time"]
    assert fs.feeds()["http://c.org/feed"]["changed"] < since
    web.routes["http://b.org/feed"] = Answer(status=410)
    fs("poll --once --force")
    fs("add http://d.org/feed")
    changes = {url[7:]: feed["change"] for url, feed in fs.feeds(f"--changed-since {since}").items()}
    assert changes == {"a.org/new": "moved", "b.org/feed": "died", "d.org/feed": "appeared"}


def test_the_links_of_finished_sites_give_way(fs, web):
    for number in range(8):
        add_pages(web, f"http://s{number}.org", 40)
    limit = " -s FEEDSPIDER_MAX_LINKS=100"
    fs("crawl org -a max_pages=2 -a seeds=" + ",".join(f"http://s{number}.org" for number in range(8)) + limit)
    web.routes |= {A + "/": page(a("/news")), A + "/news": page(link("/f.xml")), A + "/f.xml": Blog(A + "/").route()}
    assert fs(f"find {A}{limit}").stdout and fs.json("status")["links"]["stored"] < 100
    gave_way = next(name for name, site in fs.sites().items() if "dropped" in site["detail"])
    fs(f"find http://{gave_way} --thorough")
    assert fs.sites()[gave_way]["pages"] == 41
