import time
from collections import Counter
from email.utils import formatdate
from itertools import pairwise

import pytest

from tests.localweb.content import a, add_blog, add_pages, link, redirect
from tests.localweb.server import Answer


def gaps(hits):
    return [later.time - earlier.time for earlier, later in pairwise(hits)]


def once(first, then):
    answers = iter([first])
    return lambda hit: next(answers, None) or (then(hit) if callable(then) else then)


def test_by_default_a_domain_gets_one_request_a_second_from_all_workers(fs, web):
    add_blog(web, "http://news.a.edu", a("http://www.a.edu/"))
    web.routes["http://www.a.edu/"] = redirect("http://news.a.edu/")
    crawls = [fs.start(f"crawl {group} -a seeds=http://news.a.edu", fast=False) for group in ("edu", "news")]
    assert [crawl.wait() for crawl in crawls] == [0, 0]
    assert len(web.log) == 5 and min(gaps(web.log)) >= 1
    assert web.log[0].headers["user-agent"].startswith("feedspider/")


def test_a_platform_has_a_shared_limit(fs, web):
    blogs = [f"http://b{number}.blogspot.com" for number in range(12)]
    web.fallback = lambda hit: Answer("User-agent: *\nDisallow: /")
    fs(
        f"crawl blogspot -a seeds={','.join(blogs)} -s FEEDSPIDER_PLATFORM_LANES=4 -s FEEDSPIDER_CONTACT=me@a.org",
        fast=False,
    )
    assert len(web.log) == 12 and all(
        later.time - first.time >= 1 for first, later in zip(web.log, web.log[4:], strict=False)
    )
    assert "+me@a.org" in web.log[0].headers["user-agent"]


def test_robots_rules_and_crawl_delay_hold_after_a_redirect(fs, web):
    add_blog(web, "http://a.org", a("/private/page"), a("/go"), link("/private/feed"))
    web.routes |= {
        "http://a.org/robots.txt": redirect("http://cdn.net/rules"),
        "http://cdn.net/rules": "User-agent: *\nDisallow: /private/\nCrawl-delay: 0.5",
        "http://a.org/go": redirect("/private/target"),
    }
    fs("find http://a.org")
    assert not web.hits("private") and len(web.hits("a.org")) == 3 and min(gaps(web.hits("a.org"))) >= 0.5
    assert list(fs.feeds("--status unverified")) == ["http://a.org/private/feed"]


def test_nothing_is_fetched_while_robots_txt_fails(fs, web):
    for origin in ("http://a.org", "http://b.org"):
        add_blog(web, origin)
    web.routes["http://a.org/robots.txt"] = once(Answer(status=500), "")
    web.routes["http://b.org/robots.txt"] = Answer(status=503, headers={"Retry-After": "3600"})
    assert fs("find http://a.org http://b.org").stdout == "http://a.org/feed\n"
    assert [hit.path for hit in web.hits("a.org", robots=True)][:2] == ["/robots.txt"] * 2
    assert not web.hits("b.org") and fs.sites()["b.org"]["outcome"] == "unreachable"


@pytest.mark.parametrize(("status", "retry_after", "least"), [(429, "3", 3), (503, "date", 3), (429, None, 2)])
def test_the_whole_domain_waits_when_asked(fs, web, status, retry_after, least):
    add_pages(web, "http://a.org", 1, link("/feed"), a("http://www2.a.org/"))

    def refuse(hit):
        value = formatdate(time.time() + 4, usegmt=True) if retry_after == "date" else retry_after
        return Answer(status=status, headers={"Retry-After": value} if value else {})

    feed = add_blog(web, "http://other.org").route()
    web.routes["http://a.org/feed"] = lambda hit: feed(hit) if len(web.hits("a.org/feed")) > 1 else refuse(hit)
    assert fs("find http://a.org").stdout == "http://a.org/feed\n"
    refusal = next(at for at, hit in enumerate(web.log) if hit.status == status)
    assert gaps(web.log)[refusal] >= least


def test_one_429_holds_back_the_whole_platform(fs, web):
    web.routes["http://a.wordpress.com/robots.txt"] = Answer(status=429, headers={"Retry-After": "600"})
    fs("find http://a.wordpress.com")
    fs("find " + " ".join(f"http://b{number}.wordpress.com" for number in range(10)))
    assert len(web.log) == 1 and list(fs.json("status")["lanes_held"]) == ["wordpress.com"]


def test_a_certificate_that_is_not_valid_stops_the_request(fs, web):
    add_blog(web, "https://a.org")
    add_blog(web, "http://a.org")
    web.untrusted |= {"a.org", "www.a.org"}
    assert "a.org: unreachable; certificate" in fs("find https://a.org").stderr
    assert web.log == []


@pytest.mark.parametrize("through_proxy", [False, True])
def test_private_addresses_are_refused_by_name_and_after_a_redirect(fs, web, through_proxy):
    if not through_proxy:
        del fs.env["http_proxy"], fs.env["https_proxy"]
    del fs.env["FEEDSPIDER_ALLOWED_NETWORKS"]
    add_blog(web, web.origin)
    said = fs(f"add {web.origin}/feed http://localhost:{web.port}/feed http://0x7f.1:{web.port}/", 1).stderr
    assert (
        web.log == []
        and Counter(line.endswith("outside the allowed networks") for line in said.splitlines())[True] == 3
    )

    fs.env["FEEDSPIDER_ALLOWED_NETWORKS"] = "127.0.0.1/32"
    web.routes[web.origin + "/out"] = redirect(f"http://127.0.0.2:{web.port}/feed")
    web.routes[web.origin + "/file"] = redirect("file:///etc/hostname")
    done = fs(f"add {web.origin}/feed {web.origin}/out {web.origin}/file")
    assert done.stdout == web.origin + "/feed\n" and "/out: address outside" in done.stderr and len(web.log) == 3


def test_the_blocklist_stops_work_that_is_queued(fs, web):
    add_blog(web, "http://a.org")
    add_blog(web, "http://b.org")
    fs("add http://a.org/feed")
    fs("seed http://www.news.a.org http://b.org")
    (fs.folder / "leave.txt").write_text("# asked by mail\nA.org\n")
    fs.env["FEEDSPIDER_BLOCKLIST"] = "leave.txt"
    fs("crawl all -a seeds=http://b.org")
    fs("poll --once --force")
    assert len(web.hits("a.org", robots=True)) == 1 and fs.sites()["news.a.org"]["detail"] == "on the blocklist"
    assert len(web.hits("b.org/feed")) == 2
