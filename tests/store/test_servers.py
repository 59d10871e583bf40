"""The embedded server, and servers of the user's own."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from feedspider.store import embedded
from tests.conftest import wait_for
from tests.localweb.content import add_blog
from tests.redis_server import OwnRedis


@pytest.fixture
def own(tmp_path):
    yield (server := OwnRedis(tmp_path))
    server.kill()


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.startswith("Z")


def test_racing_commands_start_one_server_which_stops_when_left_alone(fs):
    fs.env["FEEDSPIDER_LINGER"] = "3"
    racers = [fs.start(f"seed s{number}.org") for number in range(5)]
    assert [racer.wait() for racer in racers] == [0] * 5
    pid = fs.redis_pid()
    wait_for(lambda: not is_alive(pid))
    assert len(fs.sites()) == 5


def test_the_wheels_server_and_the_systems_read_each_others_files(fs, web):
    add_blog(web, "http://a.org")
    fs.env["FEEDSPIDER_DATA_DIR"] = str(fs.folder / ("long" * 30))
    fs.data, paths = Path(fs.env["FEEDSPIDER_DATA_DIR"]), (str(fs.folder), os.environ["PATH"], str(fs.folder))
    for number, fs.env["PATH"] in enumerate(paths):
        fs("find a.org" if number == 0 else "status")
        assert list(fs.feeds()) == ["http://a.org/feed"]
        if number == 0 or not shutil.which("redis-server"):
            assert "valkey_version" in fs.store().info()
        os.kill(pid := fs.redis_pid(), signal.SIGKILL)
        wait_for(lambda: not is_alive(pid))


def test_a_server_with_a_password_is_used_only_under_the_prefix(fs, web, own):
    add_blog(web, "http://a.org")
    own.client.set("theirs", 1)
    fs.env |= {"REDIS_URL": own.url, "FEEDSPIDER_PREFIX": "mine"}
    said = [fs(line) for line in ("crawl all -a seeds=a.org -L DEBUG", "poll --once --force", "status", "reset")]
    assert list(fs.feeds()) == ["http://a.org/feed"]
    assert [key for key in own.client.keys() if not key.startswith(b"mine:")] == [b"theirs"]  # noqa: SIM118
    assert not any(own.password in each.stdout + each.stderr for each in said)
    assert not (fs.data / "redis").exists()


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("redis://:hunter2@127.0.0.1:{port}", 1, "refused the user name or the password"),
        ("unix://:hunter2@/nowhere/socket", 1, "cannot reach Redis at /nowhere/socket"),
        ("redis://:hunter2/x@127.0.0.1:{port}", 2, "percent-encoded"),
        ("hunter2", 2, "REDIS_URL must look like"),
    ],
)
def test_a_bad_redis_url_gets_one_line_without_the_password(fs, own, url, status, cause):
    fs.env["REDIS_URL"] = url.format(port=own.port)
    (line,) = fs("crawl edu", status).stderr.splitlines()
    assert cause in line and "hunter2" not in line


def test_tls(fs, web, tmp_path):
    server = OwnRedis(tmp_path, tls=True)
    if not server.started:
        pytest.skip(f"{embedded.server_binary()} was built without TLS")
    add_blog(web, "http://a.org")
    try:
        fs.env["REDIS_URL"] = server.url
        assert fs("find a.org").stdout == "http://a.org/feed\n"
        fs.env["REDIS_URL"] = server.url.partition("?")[0]
        assert "cannot reach" in fs("status", 1).stderr
    finally:
        server.kill()


def test_a_server_that_evicts_and_a_newer_store_are_refused(fs, own):
    fs.env["REDIS_URL"] = own.url
    own.client.hset("feedspider:meta", "format", 99)
    assert "has format 99" in fs("export", 1).stderr
    own.client.config_set("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    assert "noeviction" in fs("export", 1).stderr
