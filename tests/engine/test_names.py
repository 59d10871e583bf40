import asyncio
import signal
import time

import pytest

from feedspider.model.failures import Failure
from tests.conftest import wait_for
from tests.localweb.names import SERVFAIL, SILENT
from tests.net.servers import with_client


def test_silent_names_delay_no_other(names, host):
    names.table, names.otherwise = {"good.org": "127.0.0.1"}, SILENT

    async def use(curl):
        silent = [asyncio.create_task(curl.fetch(host.url(f"silent{n}.org"))) for n in range(50)]
        await asyncio.sleep(0.1)
        good = await asyncio.wait_for(curl.fetch(host.url("good.org")), 3)
        return good, await asyncio.wait_for(asyncio.gather(*silent), 8)

    good, silent = with_client(use, dns_servers=(names.address,))
    assert good.status == 200 and {reply.failure for reply in silent} == {Failure.DNS}


def test_a_slow_name_is_waited_for_though_the_others_are_fast(names, host):
    names.otherwise, names.latency = "127.0.0.1", {"slow.org": 2.5}

    async def use(curl):
        return [(await curl.fetch(host.url(f"{name}.org"))).status for name in (*"abcdef", "slow")]

    assert set(with_client(use, dns_servers=(names.address,))) == {200}


@pytest.mark.parametrize("is_proxied", [False, True])
def test_what_a_name_resolves_to_must_pass_the_guard(names, host, is_proxied):
    names.otherwise, proxy = "127.0.0.1", host.url("127.0.0.1", "") if is_proxied else ""
    reply = with_client(
        lambda curl: curl.fetch(host.url("a.org"), proxy=proxy), dns_servers=(names.address,), allowed_networks=()
    )
    assert reply.failure is Failure.PRIVATE and not host.visits


def test_one_failing_name_in_a_first_run_is_not_an_outage(direct, names, host):
    names.table, host.latency = {"bad.org": SERVFAIL, "good.org": "127.0.0.1"}, 1.5
    direct(f"crawl org -a max_pages=1 -a seeds={host.url('bad.org', '/')},{host.url('good.org')}")
    assert list(direct.feeds()) == [host.url("good.org")]
    (bad,) = (site for name, site in direct.sites().items() if name.startswith("bad.org"))
    assert bad["outcome"] == "unreachable"


@pytest.mark.parametrize("fault", [SERVFAIL, SILENT])
def test_no_dns_at_all_is_an_outage(direct, names, host, fault):
    names.otherwise = fault
    assert "network cannot be reached" in direct(f"crawl org -a seeds={host.url('a.org')}", 1).stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_run_that_waits_for_names(direct, names, host, number):
    names.otherwise = SILENT
    crawl = direct.start("crawl org -a seeds=" + ",".join(host.url(f"s{n}.org") for n in range(60)))
    wait_for(lambda: len(set(names.asked)) >= 60)
    asked = time.monotonic()
    crawl.send_signal(number)
    assert "Traceback" not in crawl.communicate(timeout=20)[1]
    assert time.monotonic() - asked < 4.5


def test_a_witness_is_looked_up_afresh(names, host):
    names.otherwise = "127.0.0.1"

    async def use(curl):
        before = await curl.can_connect(host.url("a.org", ""))
        names.otherwise = SERVFAIL
        return before, await curl.can_connect(host.url("a.org", ""))

    assert with_client(use, dns_servers=(names.address,)) == (True, False)
