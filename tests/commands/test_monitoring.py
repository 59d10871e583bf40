"""Failing feeds, the health check and the metrics."""

from prometheus_client.parser import text_string_to_metric_families

from feedspider.config import Config
from feedspider.queries.health import problems_in
from feedspider.store.timetable import Timetable
from tests.conftest import wait_for
from tests.localweb.content import add_blog
from tests.localweb.server import Answer

ROUND, FEED = "poll --once --force", "http://a.org/feed"


def test_a_failing_feed_is_named_counted_and_logged_once(fs, web):
    blog, _ = add_blog(web, "http://a.org"), add_blog(web, "http://b.org")
    fs(f"add {FEED} http://b.org/feed")
    web.routes[FEED] = Answer(status=500)
    assert [f"{FEED} has started to fail: server error" in fs(ROUND).stderr for _ in range(2)] == [True, False]
    (feed,) = fs.feeds("--failing").values()
    assert (feed["failures"], feed["last_error"], feed["last_success"]) == (2, "server error", feed["first_seen"])
    families = text_string_to_metric_families(fs("status --prometheus").stdout)
    samples = {family.name: [(each.labels, each.value) for each in family.samples] for family in families}
    assert samples["feedspider_feeds_failing"] == [({"cause": "server error"}, 1)]
    web.routes[FEED] = blog.route()
    assert "has recovered, after 2 failures" in fs(ROUND).stderr
    assert not fs.feeds("--failing") and fs.json("status")["polling"]["failing"] == {}


def test_the_check_wants_a_poller_only_while_feeds_are_due(fs, web):
    add_blog(web, "http://a.org")
    fs(f"add {FEED}")
    assert fs("status --check").stdout == "OK\n"
    Timetable(fs.store()).bring_forward("known", -7200)
    assert (
        fs("status --check", 1).stdout
        == "no poller is running, and polls are due for 1 feed\nthe tier known is 2 h behind\n"
    )
    fs.start("poll")
    wait_for(lambda: fs.start("status --check").wait() == 0)


def test_a_store_is_nearly_full_by_its_memory_or_its_disk():
    def problems(used, free):
        redis = {"memory_bytes": used, "memory_limit_bytes": 10**9, "machine_memory_bytes": 0, "disk_free_bytes": free}
        return problems_in({"workers": [], "polling": {"tiers": {}}, "redis": redis}, Config())

    assert [len(problems(*case)) for case in ((8e8, 1e10), (9.5e8, None), (8e8, 5e8), (None, None))] == [0, 1, 1, 0]
