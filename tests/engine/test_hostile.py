import asyncio
import os
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from feedspider.net.guard import Guard
from feedspider.net.network import Network
from feedspider.net.resolver import Resolver
from tests.conftest import wait_for
from tests.localweb.content import Blog, a, add_blog, add_pages, link, page, redirect
from tests.localweb.server import Answer


async def endless(start, piece, pause=0):
    yield start
    for _ in range(3000):
        await asyncio.sleep(pause)
        yield piece


def test_bad_servers_get_a_recorded_refusal_and_stall_no_other(fs, web):
    packer = zlib.compressobj(1, wbits=31)
    bomb = b"".join(map(packer.compress, [b"<rss>", *[b" " * 1_000_000] * 200])) + packer.flush()
    answers = {
        "endless-feed": lambda hit: Answer(endless(b"<rss>", b" " * 100_000)),
        "endless-page": lambda hit: Answer(endless(b"<html>", b" " * 100_000)),
        "video": lambda hit: Answer(endless(b"\1\2", b"\3" * 100_000), headers={"Content-Type": "video/mp4"}),
        **{f"bomb{n}": Answer(bomb, headers={"Content-Encoding": "gzip"}) for n in range(8)},
        "drip": lambda hit: Answer(endless(b"<rss>", b" ", 0.1)),
        "loop": redirect("/feed"),
        "chain": lambda hit: redirect("/1"),
    }
    web.routes |= {f"http://{name}.org/feed": answer for name, answer in answers.items()}
    web.routes |= {f"http://chain.org/{n}": redirect(f"/{n + 1}") for n in range(50)}
    add_blog(web, "http://good.org")
    urls = " ".join(f"http://{name}.org/feed" for name in (*answers, "good"))
    process = fs.start(f"add {urls} -s FEEDSPIDER_TIMEOUT=4 -s CLOSESPIDER_TIMEOUT=12")
    out, err, usage = process.stdout.read(), process.stderr.read(), os.wait4(process.pid, 0)[2]
    said = {line[7:].partition(".")[0]: line.partition(": ")[2] for line in err.splitlines() if line.startswith("http")}
    assert out == "http://good.org/feed\n"
    assert {said[name] for name in ("endless-feed", "endless-page", "bomb0", "bomb7")} == {"too large"}
    assert said["video"] == "neither a page nor a feed" and said["drip"].startswith("timed out")
    assert said["loop"] == said["chain"] == "too many redirects"
    assert usage.ru_maxrss < 400_000 * (1024 if sys.platform == "darwin" else 1)


def test_a_podcast_of_twenty_megabytes_is_a_feed(fs, web):
    item = '<item><guid>{}</guid><enclosure url="/a.mp3" type="audio/mpeg"/><description>{}</description></item>'
    items = "".join(item.format(number, "notes " * 2000) for number in range(1700))
    web.routes["http://a.org/feed"] = f'<rss version="2.0"><channel><title>Show</title>{items}</channel></rss>'
    fs("add http://a.org/feed")
    assert fs.feeds()["http://a.org/feed"]["kind"] == "podcast"


def test_endless_links_subdomains_and_redirects_come_to_an_end(fs, web):
    web.routes["http://wide.org/"] = page(*(a(f"/p{number}", "") for number in range(100_000)))

    def anything(hit):
        if hit.path != "/" and "hop" not in hit.host:
            return Answer(status=404)
        if "hop" in hit.host:
            return Answer(status=404) if "." in hit.path else redirect(hit.path + "x")
        return page(*(a(f"http://{name}{len(web.log)}.deep.org/") for name in "abc"))

    web.fallback = anything
    fs("find http://wide.org http://deep.org http://hop.org --max-pages 3 -s FEEDSPIDER_MAX_SUBDOMAINS=10")
    sites = fs.sites()
    assert {sites[name]["outcome"] for name in ("wide.org", "deep.org", "hop.org")} == {"cap reached"}
    assert len({hit.host for hit in web.hits("deep.org")}) <= 10 and len(web.hits("hop.org")) == 13


def test_at_the_limit_on_links_feeds_are_still_taken(fs, web):
    add_pages(web, "http://a.org", 9)
    web.routes["http://a.org/p8"] = page(a("/more"), a("http://b.org/"), link("/feed"))
    web.routes["http://a.org/feed"] = Blog("http://a.org/").route()
    fs("crawl org -a seeds=http://a.org -a max_pages=1")
    fs("crawl org -a seeds=http://a.org -a include=p8 -s FEEDSPIDER_MAX_LINKS=5")
    assert list(fs.feeds()) == ["http://a.org/feed"] and "limit on stored links" in fs("status").stdout
    assert fs.json("status")["links"]["stored"] == 8


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_no_port_is_opened(fs):
    worker = fs.start("worker")
    wait_for(lambda: fs.json("status")["workers"])
    listening = subprocess.run(["cat", "/proc/net/tcp", "/proc/net/tcp6"], capture_output=True, text=True).stdout
    ports = {f"socket:[{row[9]}]" for row in map(str.split, listening.splitlines()) if row[3] == "0A"}
    held = {str(file.readlink()) for pid in (worker.pid, fs.redis_pid()) for file in Path(f"/proc/{pid}/fd").iterdir()}
    assert ports and not ports & held


def test_the_guards_verdicts():
    private = "127.0.0.1 10.1.2.3 192.168.0.1 169.254.0.9 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1%eth0 fc00::1"
    disguised = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert [address for address in f"{private} {disguised}".split() if Guard([]).allows(address)] == []
    assert all(map(Guard([]).allows, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


@pytest.mark.parametrize("witness_answers", [True, False])
def test_a_failure_is_ours_only_if_hosts_that_answered_before_fail_too(witness_answers):
    async def can_connect(origin):
        return witness_answers

    assert (
        asyncio.run(Network(can_connect, ["http://127.0.0.2"], Resolver()).is_down("http://127.0.0.1/"))
        is not witness_answers
    )
