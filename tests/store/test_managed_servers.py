"""Servers that fail over, and users who may do little."""

import pytest

from feedspider.errors import StoreDown
from feedspider.store.records import Records
from tests.conftest import wait_for
from tests.localweb.content import add_blog
from tests.store.test_servers import own as own


def begin_trouble(server, code):
    if code == "NOREPLICAS":
        server.client.config_set("min-replicas-to-write", 1)
    else:
        server.client.config_set("replica-serve-stale-data", "yes" if code == "READONLY" else "no")
        server.client.replicaof("127.0.0.1", server.port)  # of itself, so the link never comes up


def end_trouble(server):
    server.client.replicaof("NO", "ONE")
    server.client.config_set("min-replicas-to-write", 0)


@pytest.mark.parametrize("code", ["NOREPLICAS", "MASTERDOWN", "READONLY"])
def test_a_failover_is_an_outage_wherever_it_is_met(fs, own, code):
    fs.env["REDIS_URL"] = own.url
    store = fs.store()
    # A replica answers READONLY to any write, even when it has lost its primary.
    command = ("GET", "key") if code == "MASTERDOWN" else ("SET", "key", "1")
    script = f"return redis.call{command}"
    store.batch([("MULTI",), command])
    begin_trouble(own, code)
    for attempt in (
        lambda: store.call("EXEC"),
        lambda: store.call(*command),
        lambda: store.call("EVAL", script, 0),
        lambda: store.atomically([command]),
    ):
        with pytest.raises(StoreDown, match=code):
            attempt()
    with pytest.raises(StoreDown, match="takes no writes"):
        store.run("requeue")
    end_trouble(own)
    assert store.atomically([("INCR", "key")]) and store.call("GET", "key") == b"1"


def test_a_worker_and_a_poller_of_a_restricted_user_wait_out_failovers(fs, web, own):
    own.client.execute_command("ACL SETUSER", "few", "on", ">word", "~feedspider:*", "+@all", "-@dangerous")
    fs.env["REDIS_URL"] = f"redis://few:word@127.0.0.1:{own.port}"
    blog, store = add_blog(web, "http://a.org"), fs.store()
    assert list(store.info()) == ["redis_version"]
    running = [fs.start("worker --logfile work.log")]
    own.client.lpush("feedspider:all:start_urls", "http://a.org")
    wait_for(lambda: Records(store).size())
    running.append(fs.start("poll --every 1s --logfile poll.log"))
    wait_for(lambda: own.client.hlen("feedspider:archives"))
    logs, published = [fs.folder / "work.log", fs.folder / "poll.log"], []
    for number, code in enumerate(("NOREPLICAS", "MASTERDOWN", "READONLY"), 1):
        begin_trouble(own, code)
        published.append(blog.publish())
        wait_for(lambda: all(log.read_text().count("takes no writes") >= number for log in logs), 15)  # noqa: B023
        end_trouble(own)
        wait_for(lambda: all(log.read_text().count("is back") >= number for log in logs))  # noqa: B023
    wait_for(lambda: own.client.xlen("feedspider:entries") == 3, 15)
    for process in running:
        assert process.poll() is None
        process.terminate()
        process.wait()
    assert sorted(row["url"] for row in fs.rows("entries")) == sorted(published)
    for line in ("report", "requeue", "remove http://a.org/feed", "reset"):
        fs(line)
    denied = {entry["object"] for entry in own.client.acl_log(128)}
    assert {name for name in denied if not name.endswith(":start_urls")} == {"info"}
    assert "SYNC" in fs("backup copy", 1).stderr and not list(fs.folder.glob("*copy*"))
