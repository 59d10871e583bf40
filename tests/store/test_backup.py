"""Backups, the archive's keeping, a power cut, and the systemd units."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest

from feedspider.store.archive import Archive
from tests.conftest import wait_for
from tests.localweb.content import add_blog
from tests.redis_server import OwnRedis
from tests.store.test_servers import is_alive, own  # noqa: F401


def back_up_while_polling(fs, web):
    """Returns all that was published, some of it after the backup."""
    blog, published, enough = add_blog(web, "http://a.org"), [], threading.Event()
    web.routes["http://a.org/feed"] = blog.route(size=1000)
    fs.env["FEEDSPIDER_STREAM_LENGTH"] = "2"
    fs("add http://a.org/feed")
    poller = fs.start("poll --every 1s")

    def publish():
        while not enough.wait(0.2) and len(published) < 300:
            published.append(blog.publish())

    def archived():
        return sum(path.read_text().count("\n") for path in fs.data.glob("entries/*.jsonl"))

    threading.Thread(target=publish, daemon=True).start()
    wait_for(lambda: archived() > 3)
    fs("backup backups/monday")
    before = archived()
    wait_for(lambda: archived() > before)
    enough.set()
    poller.terminate()
    poller.wait()
    return published


def restore(root, heading, fs, other, **names):
    steps = re.search(rf"### {heading}\n.*?```sh\n(.*?)```", (root / "docs/backup.md").read_text(), re.S)[1]
    subprocess.run(["sh", "-ec", steps], cwd=fs.folder, env=other.env | names, check=True)


def assert_goes_on(other, published):
    first = other.rows("entries")[0]
    other("poll --once --force")
    urls = [row["url"] for row in (first, *other.rows(f"entries --after {first['cursor']}"))]
    assert sorted(urls) == sorted(published)


def test_the_embedded_store_is_restored_by_the_documented_steps(fs, other, web, root):
    published = back_up_while_polling(fs, web)
    assert "exists" in fs("backup backups/monday", 2).stderr
    restore(root, "The embedded server", fs, other)
    assert_goes_on(other, published)


def test_ones_own_redis_is_restored_by_the_documented_steps(fs, other, web, root, own):  # noqa: F811
    fs.env["REDIS_URL"] = own.url
    published = back_up_while_polling(fs, web)
    second = OwnRedis(other.folder)
    second.kill()
    shutil.rmtree(second.folder / "appendonlydir")
    restore(root, "Your own Redis", fs, other, REDIS_DIR=str(second.folder))
    second.start()
    try:
        other.env["REDIS_URL"] = second.url
        assert_goes_on(other, published)
    finally:
        second.kill()


def add_entries(store, *days_ago):
    cursors = [(int((time.time() - days * 86400) * 1000), 0) for days in days_ago]
    store.batch([("XADD", store.prefix + "entries", f"{at}-0", "entry", '{"a":1}') for at, _ in cursors])
    return cursors


def test_old_files_go_and_are_not_written_again(store):
    cursors = add_entries(store, 100, 50, 5)
    for days, files in ((None, 3), (999_999, 3), (60, 2), (2, 0), (None, 0)):
        store.config = replace(store.config, archive_keep=days and days * 86400)
        (archive := Archive(store)).catch_up()
        assert len(list(archive.folder.glob("*.jsonl"))) == files
        assert [cursor for cursor, _ in archive.read((0, 0))] == cursors  # the stream still has them
    add_entries(store, 0)
    archive.catch_up()
    assert [path.read_text().count("\n") for path in archive.folder.glob("*.jsonl")] == [1]


def test_a_poller_does_not_wait_for_a_backup(store):
    add_entries(store, 0)
    with (archive := Archive(store)).locked():
        archive.catch_up()
    assert not list(archive.folder.glob("*.jsonl"))


@pytest.mark.parametrize("torn", [b"", b"*", b"*3\r\n$3\r\nSE"])
def test_zeros_at_the_end_of_the_log_are_cut_off_and_a_copy_is_kept(fs, store, torn):
    store.call("SET", "kept", b"yes\0")
    os.kill(pid := fs.redis_pid(), signal.SIGKILL)
    wait_for(lambda: not is_alive(pid))
    (log,) = fs.data.glob("redis/appendonlydir/*.incr.aof")
    log.write_bytes(damaged := log.read_bytes() + torn + bytes(100_000))
    said = fs("export").stderr
    (copy,) = fs.data.glob("redis/damaged-*")
    assert "ended in zeros" in said and str(copy) in said and copy.read_bytes() == damaged
    assert fs.store().call("GET", "kept") == b"yes\0"


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="it needs systemd")
def test_systemd_accepts_the_units(root, tmp_path):
    for unit in root.glob("deploy/*.service"):
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/feedspider/bin/feedspider", sys.executable))
    units = list(tmp_path.glob("*.service"))
    done = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert len(units) == 2 and done.returncode == 0 and "feedspider-" not in done.stderr, done.stderr
