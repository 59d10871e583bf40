"""Scrapy's conventions hold."""

import json
import re
import sys
from textwrap import dedent

import pytest

from tests.conftest import wait_for
from tests.localweb.content import a, add_blog, page, redirect
from tests.localweb.server import Web


@pytest.fixture
def project(fs, root):
    """The files that the manual shows."""
    text = (root / "docs" / "extending.md").read_text()
    (fs.folder / "mine").mkdir()
    for name, code in re.findall(r"`([\w./]+)`:\n\n```\w+\n(.*?)```", text, re.S):
        (fs.folder / name).write_text(code)
    del fs.env["SCRAPY_SETTINGS_MODULE"]
    return text


def with_part(fs, code, setting="DOWNLOADER_MIDDLEWARES", order=543):
    (fs.folder / "part.py").write_text("import scrapy\n" + dedent(code))
    fs.env["PYTHONPATH"] = str(fs.folder)
    return f"""-s '{setting}={{"part.Part": {order}}}'"""


def test_the_manuals_example(fs, web, project):
    add_blog(web, "https://example.org", a("http://toy-museum.de/"), a("http://shop.de/"), a("/private"))
    add_blog(web, "http://toy-museum.de")
    web.routes["https://example.org/robots.txt"] = "User-agent: *\nDisallow: /private"
    *_, exported = [fs(line).stdout for line in re.findall(r"^feedspider ((?:crawl|export) .*)", project, re.M)]
    feeds = ["https://example.org/feed", "http://toy-museum.de/feed"]
    assert exported.split() == feeds == (fs.folder / "new-feeds.txt").read_text().split()
    assert {hit.headers["from"] for hit in web.log} == {"crawler@example.org"}
    assert not web.hits("private") and not web.hits("shop")


def test_a_new_group_takes_in_what_is_stored_and_is_known_without_its_package(fs, web, project, root):
    add_blog(web, "http://art-museum.org", a("http://toy-museum.de/"), a("http://shop.de/"))
    add_blog(web, "http://toy-museum.de")
    fs("crawl org -a seeds=http://art-museum.org")
    assert list(fs.feeds("--group museum")) == ["http://art-museum.org/feed"]
    (fs.folder / "scrapy.cfg").unlink()
    fs.start("worker --groups museum")
    wait_for(lambda: len(fs.feeds("--group museum")) == 2)
    assert fs.json("report")["groups"]["museum"]["feeds"] == 2 and not web.hits("shop")
    assert '<outline text="museum"' in fs("export --format opml").stdout


def test_a_middleware_sees_real_responses_and_can_choose_a_proxy_but_not_pass_the_guard(fs, web):
    proxy = Web()
    add_blog(proxy, "http://a.org", a("/x", "Hello"))
    option = with_part(
        fs,
        f"""
        class Part:
            def process_request(self, request):
                request.meta["proxy"] = "{proxy.origin}"
            def process_response(self, request, response):
                if response.url == "http://a.org/":
                    print(response.css("a::text").get(), response.headers["Content-Type"].decode())
                return response
        """,
    )
    assert fs(f"find http://a.org {option}").stdout == "Hello text/html\nhttp://a.org/feed\n" and web.log == []
    del fs.env["FEEDSPIDER_ALLOWED_NETWORKS"]
    assert "outside the allowed networks" in fs(f"add {web.origin}/feed.xml {option}", 1).stderr
    assert not proxy.hits("feed.xml")
    proxy.stop()


def test_a_middleware_can_replace_answer_or_ignore_a_request(fs, web):
    add_blog(web, "http://mirror.org")
    option = with_part(
        fs,
        """
        class Part:
            def process_request(self, request):
                if request.url == "http://made.org/":
                    return scrapy.http.HtmlResponse(request.url, body=b'<html><a href="/x.rss">RSS</a>')
                if request.url == "http://made.org/x.rss":
                    return scrapy.Request("http://mirror.org/feed")
                if "ignored" in request.url:
                    raise scrapy.exceptions.IgnoreRequest
        """,
    )
    done = fs(f"find http://made.org http://ignored.org {option}")
    assert done.stdout == "http://made.org/x.rss\n" and "ignored.org: blocked; ignored by a middleware" in done.stderr


def test_a_pipeline_that_drops_or_fails_loses_no_feed(fs, web):
    for name in "ab":
        add_blog(web, f"http://{name}.org")
    code = """
        class Part:
            def process_item(self, feed):
                raise scrapy.exceptions.DropItem if "a.org" in feed["url"] else ValueError
        """
    process = fs.start(f"crawl org -a seeds=http://a.org,http://b.org {with_part(fs, code, 'ITEM_PIPELINES', 1)}")
    assert "ValueError" in process.communicate(timeout=60)[1]
    assert len(fs.feeds()) == 2 and {site["outcome"] for site in fs.sites().values()} == {"feeds found"}


def test_work_that_a_spider_middleware_swallows_is_set_aside(fs, web):
    add_blog(web, "http://a.org")
    code = """
        class Part:
            async def process_spider_output(self, response, result):
                return
                yield
        """
    assert "swallowed" in fs(f"find http://a.org {with_part(fs, code, 'SPIDER_MIDDLEWARES')}", 1).stderr
    fs("requeue")
    assert fs("find http://a.org").stdout == "http://a.org/feed\n"


def test_ours_are_removed_by_name(fs, web):
    add_blog(web, "http://a.org")
    fs("""find http://a.org -s 'DOWNLOADER_MIDDLEWARES={"feedspider.middlewares.robots.RobotsMiddleware": null}'""")
    assert [hit.path for hit in web.log] == ["/", "/feed"]
    line = """find http://a.org -s 'ITEM_PIPELINES={"feedspider.pipelines.dedupe.DedupePipeline": null}'"""
    assert "no feed would be recorded" in fs(line, 2).stderr


def test_settings_work_or_say_that_they_do_not(fs, web):
    web.latency = 0.2
    for name in "abc":
        add_blog(web, f"http://{name}.org")
    said = fs(
        "find http://a.org http://b.org http://c.org -L INFO -s USER_AGENT=mine/1 -s CONCURRENT_REQUESTS=1 "
        """-s 'DEFAULT_REQUEST_HEADERS={"Accept": "a/b"}' -s RETRY_TIMES=9 -s AUTOTHROTTLE_ENABLED=1"""
    ).stderr
    assert {(hit.headers["user-agent"], hit.headers["accept"]) for hit in web.log} == {("mine/1", "a/b")}
    assert web.log[-1].time - web.log[0].time > 0.2 * (len(web.log) - 1)
    assert sorted(re.findall(r"(\w+) has no effect", said)) == ["AUTOTHROTTLE_ENABLED", "RETRY_TIMES"]
    assert all(f"'{name}': {n}" in said for name, n in (("downloader/request_count", 9), ("feedspider/feeds", 3)))


def test_a_plain_spider(fs, web, project):
    web.routes |= {
        "http://a.org/robots.txt": "User-agent: feedspider\nDisallow: /private",
        "http://a.org/": redirect("/home"),
        "http://a.org/home": page(a("/private"), a("/big.bin"), title="Hello"),
        "http://a.org/big.bin": b"\1" * 400_000,
    }
    code = """
        import scrapy
        class Plain(scrapy.Spider):
            name, start_urls = "plain", ["http://a.org/"]
            def parse(self, response):
                yield {"title": response.css("title::text").get(), "size": len(response.body)}
                yield from response.follow_all(css="a")
        """
    (fs.folder / "mine" / "spiders.py").write_text(dedent(code))
    fs("crawl plain -O out.json -s ITEM_PIPELINES={}")
    first, second = json.loads((fs.folder / "out.json").read_text())
    assert (first["title"], second["size"]) == ("Hello", 400_000) and not web.hits("private")
    assert web.log[0].headers["user-agent"].startswith("feedspider/") and not (fs.data / "redis").exists()


def test_fetch_shell_and_parse(fs, web, project):
    add_blog(web, "http://a.org", a("/news", "News"))
    web.routes["http://a.org/old"] = redirect("/")
    fs.program = [sys.executable, "-m", "scrapy"]
    assert "<title>Home</title>" in fs("fetch http://a.org/old").stdout
    assert fs("""shell http://a.org/ -c 'response.css("a::text").get()'""").stdout == "News\n"
    assert fs("shell http://a.org/ --spider all -c response.status").stdout == "200\n"
    shown = fs("parse http://a.org/old --spider all --nocolour").stdout
    assert "'url': 'http://a.org/feed'" in shown and "<GET http://a.org/news>" in shown
    assert {hit.host for hit in web.log} == {"a.org"} and fs.feeds() == {}
