import json
import os
import pty
import subprocess
import sys

import pytest

import feedspider
from feedspider.cli import COMMANDS
from feedspider.model.groups import BUNDLED
from tests.localweb.content import add_blog, add_pages


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("crawl schools", "there is no group 'schools'"),
        ("crawl edu -a max_pages=lots", "max_pages must be a whole number"),
        ("crawl edu -a max_page=5", "there is no argument 'max_page'"),
        ("crawl edu -a seeds=lists/sites.csv", "lists/sites.csv: no such file"),
        ("crawl edu -s DOWNLOAD_DELAY=-1", "DOWNLOAD_DELAY must be a number"),
        ("crawl edu -s CLOSESPIDER_TIMEOUT=soon", "CLOSESPIDER_TIMEOUT must be a number"),
        ("crawl edu -O feeds.doc", "doc"),
        ("crawl edu -s CLOSESPIDER_TIMOUT=9", "did you mean CLOSESPIDER_TIMEOUT?"),
        ("export --from list.csv -o ./list.csv", "also the list to read"),
        ("crawl custom", "needs -a seeds="),
        ("export -o feeds.doc", "does not tell the format"),
        ("export --status new", "the values are active"),
        ("export --verbose", "unexpected argument --verbose"),
        ("poll --every often", "such as 30m"),
        ("worker --processes 0", "--processes must be"),
        ("add https://me:secret@a.org/feed", "//...@a.org"),
    ],
)
def test_a_wrong_call_gets_one_line(fs, web, line, cause):
    (said,) = fs(line, 2).stderr.splitlines()
    assert cause in said and web.log == []


def test_every_command_is_listed_and_has_an_example(fs):
    overview = fs("").stdout
    assert all(f"\n  {name} " in overview for name in COMMANDS)
    helps = {name: fs.start(f"{name} --help") for name in COMMANDS}
    assert [
        name for name, process in helps.items() if f"For example:\n  feedspider {name}" not in process.communicate()[0]
    ] == []


def test_scrapy_works_in_the_checkout(fs, web, root):
    add_blog(web, "http://a.edu")
    del fs.env["SCRAPY_SETTINGS_MODULE"]
    fs.program = [sys.executable, "-m", "scrapy"]
    assert {group.name for group in BUNDLED} <= set(fs("list", cwd=root).stdout.split())
    fs(f"crawl edu -a seeds=http://a.edu -O {fs.folder}/out.json", cwd=root)
    assert [feed["url"] for feed in json.loads((fs.folder / "out.json").read_text())] == ["http://a.edu/feed"]


def test_an_empty_catalogue_says_what_to_run(fs):
    assert all("feedspider crawl GROUP" in fs(name).stderr for name in ("export", "report", "status", "entries"))


def test_a_closed_pipe_is_silent(fs, web):
    add_blog(web, "http://a.org")
    reading, writing = os.pipe()
    os.close(reading)
    for line in ("find http://a.org", "export", "report"):
        assert fs(line, stdout=writing).stderr == ""
    assert list(fs.feeds()) == ["http://a.org/feed"]


def test_a_terminal_gets_a_live_line_and_a_file_gets_plain_ones(fs, web):
    web.latency = 0.15
    add_blog(web, "http://a.org", title="Red \x9b31m alert")
    add_pages(web, "http://b.org", 30)
    ours, theirs = pty.openpty()
    fs.start("crawl org -a thorough=1 -a seeds=http://a.org,http://b.org -a max_pages=8", stderr=theirs).wait()
    assert "\r\x1b[K" in (shown := os.read(ours, 65536).decode()) and "latest: Red " in shown and "\x9b" not in shown
    plain = fs("crawl org -a thorough=1 -a seeds=http://b.org -s FEEDSPIDER_PROGRESS_SECONDS=1").stderr
    assert " queued | " in plain and "\x1b" not in plain


def test_the_python_function_can_be_called_again_and_inside_an_event_loop(fs, web, monkeypatch):
    for origin in ("http://a.org", "http://b.org"):
        add_blog(web, origin)
    script = """if True:
        import asyncio, feedspider
        async def cell(sites):
            return [feed["url"] for feed in feedspider.find(sites, max_pages=3, settings={"DOWNLOAD_DELAY": 0})]
        print(*asyncio.run(cell("http://a.org")), *asyncio.run(cell(["http://a.org", "http://b.org"])))
    """
    printed = subprocess.run([sys.executable, "-c", script], env=fs.env, capture_output=True, text=True).stdout
    assert printed.split() == ["http://a.org/feed", "http://a.org/feed", "http://b.org/feed"]
    monkeypatch.setenv("FEEDSPIDER_DATA_DIR", str(fs.data))
    with pytest.raises(feedspider.FeedspiderError, match="no such file"):
        feedspider.find("missing.csv")
