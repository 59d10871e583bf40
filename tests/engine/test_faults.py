"""After each fault, the catalogue is that of an undisturbed run."""

import os
import resource
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest

from feedspider.store.activity import Activity
from feedspider.store.records import Records
from tests.conftest import wait_for
from tests.localweb.content import Blog, a, add_blog, link, page
from tests.redis_server import Cable, OwnRedis

SITES = [f"http://s{number}.org" for number in range(8)]
EXPECTED = {f"{site}/feed{number}" for site in SITES for number in range(4)}


@pytest.fixture
def busy_web(web):
    web.latency = 0.15
    for site in SITES:
        for number in range(4):
            web.routes[f"{site}/{number or ''}"] = page(link(f"/feed{number}"), a(f"/{(number + 1) % 4 or ''}"))
            web.routes[f"{site}/feed{number}"] = Blog(f"{site}/{number}/", f"Blog {number}").route()
    return web


@pytest.fixture
def own(tmp_path, fs):
    server = OwnRedis(tmp_path)
    fs.env["REDIS_URL"] = server.url
    yield server
    server.kill()


def under_way(fs, web, line="worker"):
    fs("seed " + " ".join(SITES))
    worker = fs.start(line)
    wait_for(lambda: len(web.hits("/feed")) > 8)
    return worker


def assert_whole(fs, web, repeats):
    store = fs.store()
    wait_for(lambda: Records(store).size() >= len(EXPECTED), 60)
    assert {url: feed["status"] for url, feed in fs.feeds("--everything").items()} == dict.fromkeys(EXPECTED, "active")
    assert {site["outcome"] for site in fs.sites().values()} == {"feeds found"}
    assert len(web.hits()) - len(set(web.urls())) <= repeats


def stopped(worker):
    worker.terminate()
    said = worker.communicate(timeout=30)[1]
    assert worker.returncode == 0 and "Traceback" not in said
    return said


def test_a_killed_workers_jobs_are_taken_over(fs, busy_web):
    under_way(fs, busy_web).kill()
    fs.start("worker")
    assert_whole(fs, busy_web, repeats=len(SITES))


def test_a_dead_child_is_replaced(fs, busy_web):
    parent = under_way(fs, busy_web, "worker --processes 2")
    activity = Activity(fs.store())
    child = int(activity.workers()[0]["name"].rpartition(":")[2])
    os.kill(child, signal.SIGKILL)
    assert_whole(fs, busy_web, repeats=len(SITES))
    wait_for(lambda: len([each for each in activity.workers() if not each["name"].endswith(f":{child}")]) == 2)
    assert "starting another" in stopped(parent)


def test_the_embedded_redis_is_started_again(fs, busy_web):
    under_way(fs, busy_web)
    os.kill(fs.redis_pid(), signal.SIGKILL)
    time.sleep(0.2)
    assert_whole(fs, busy_web, repeats=len(SITES))


def test_workers_wait_for_a_redis_that_is_down(fs, busy_web, own):
    worker = under_way(fs, busy_web)
    own.kill()
    time.sleep(4)
    own.start()
    assert_whole(fs, busy_web, repeats=len(SITES))
    assert "Redis is back" in stopped(worker)


def test_workers_wait_for_a_redis_that_is_cut_off(fs, busy_web, own):
    cable = Cable(own.port)
    fs.env["REDIS_URL"] = own.url.replace(str(own.port), str(cable.port)) + "?socket_timeout=1"
    worker = under_way(fs, busy_web)
    cable.whole = False
    time.sleep(5)
    cable.whole = True
    assert_whole(fs, busy_web, repeats=len(SITES))
    assert "cannot reach Redis" in stopped(worker)


def test_redis_out_of_memory(fs, busy_web, own):
    worker = under_way(fs, busy_web)
    own.client.config_set("maxmemory", 1)
    assert "out of memory" in fs("crawl org -a seeds=http://s0.org", 1).stderr
    assert set(fs.feeds()) < EXPECTED
    own.client.config_set("maxmemory", 0)
    assert_whole(fs, busy_web, repeats=len(SITES))
    assert "out of memory" in stopped(worker)


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limit on file size")
def test_redis_cannot_write_to_its_disk(fs, busy_web, tmp_path):
    ignored = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    own = OwnRedis(tmp_path, restore_signals=False)
    signal.signal(signal.SIGXFSZ, ignored)
    fs.env["REDIS_URL"] = own.url
    try:
        worker = under_way(fs, busy_web)
        soft, hard = resource.prlimit(own.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(own.process.pid, resource.RLIMIT_FSIZE, (1, hard))
        wait_for(lambda: own.client.info()["aof_last_write_status"] == "err")
        assert "cannot write to its disk" in fs("seed http://s0.org", 1).stderr
        assert set(fs.feeds()) < EXPECTED
        resource.prlimit(own.process.pid, resource.RLIMIT_FSIZE, (soft, hard))
        assert_whole(fs, busy_web, repeats=len(SITES))
        assert "cannot write to its disk" in stopped(worker)
    finally:
        own.kill()


def test_nothing_is_written_off_while_the_network_is_down(fs, busy_web):
    under_way(fs, busy_web)
    busy_web.stop()
    time.sleep(8)
    busy_web.start()
    assert_whole(fs, busy_web, repeats=len(SITES))


def test_with_no_network_a_crawl_fails_and_keeps_its_seeds(fs, web):
    add_blog(web, "http://a.org")
    web.stop()
    (line,) = fs("crawl org -a seeds=http://a.org", 1).stderr.splitlines()
    assert "network cannot be reached" in line
    web.start()
    assert "1 new feed" in fs("crawl org -a seeds=http://a.org").stderr


def test_an_address_that_kills_its_worker_is_set_aside_alone(fs, busy_web):
    activity, busy_web.latency = Activity(fs.store()), 0.05
    fs.env["FEEDSPIDER_LEASE_SECONDS"] = "1"

    def kill_the_worker(hit):
        subprocess.run(["pkill", "-9", "-P", str(parent.pid)], check=True)
        return page()

    busy_web.routes["http://poison.org/"] = kill_the_worker
    fs("seed http://poison.org " + " ".join(SITES))
    parent = fs.start("worker --processes 1")
    wait_for(activity.set_aside, 60)
    wait_for(lambda: set(fs.feeds()) == EXPECTED)
    assert Counter(busy_web.urls())["http://poison.org/"] == 4
    add_blog(busy_web, "http://poison.org")
    assert fs("requeue").stdout == "poison.org/\n"
    wait_for(lambda: "http://poison.org/feed" in fs.feeds())
    stopped(parent)


def test_start_urls_pushed_as_for_scrapy_redis_are_crawled(fs, web):
    for origin in ("http://a.net", "http://b.net"):
        add_blog(web, origin)
    worker = fs.start("worker --groups edu,gov")
    fs.store().call("LPUSH", "edu:start_urls", "http://a.net/", "junk", '{"url": "http://b.net/"}')
    wait_for(lambda: len(fs.feeds("--group edu")) == 2)
    assert "a crawl is running" in fs("reset", 1).stderr
    assert "'junk' is not an address" in stopped(worker)
