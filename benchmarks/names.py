"""Runs with no proxy, against a name server and web servers on loopback addresses. The settings are the defaults."""

import sys
import time
from contextlib import contextmanager

from benchmarks.measure import installation
from tests.localweb.names import SILENT, Host, Names


@contextmanager
def _direct(table):
    names = Names(table)
    with installation() as product:
        product.env = {name: value for name, value in product.env.items() if not name.lower().endswith("_proxy")}
        product.env |= {"FEEDSPIDER_DNS_SERVERS": names.address, "FEEDSPIDER_ALLOWED_NETWORKS": "127.0.0.0/8"}
        yield product
    names.stop()


def silent():
    if sys.platform != "linux":
        yield "skipped: it needs Linux's many loopback addresses"
        return
    hosts = [Host(f"127.0.1.{number + 1}") for number in range(49)]
    host_of = {f"site-{number}.org": hosts[number % len(hosts)] for number in range(1000)}
    table = {name: host.server_address[0] for name, host in host_of.items()}
    with _direct(table) as product:
        (product.folder / "feeds.txt").write_text("".join(host.url(name) + "\n" for name, host in host_of.items()))
        product.cost("add feeds.txt -s DOWNLOAD_DELAY=0")
        table |= dict.fromkeys(list(table)[::5], SILENT)
        start = time.monotonic()
        cost = product.cost("poll --once --force")
    polls = [visit for host in hosts for visit in host.visits if visit.time > start]
    yield f"1,000 feeds on {len(hosts)} addresses, one name in five silent:"
    yield f"  {len({poll.host for poll in polls})} of 800 healthy feeds polled"
    yield f"  the last after {max(poll.time for poll in polls) - start:.1f} s; the run took {cost.seconds:.1f} s"
    for host in hosts:
        host.stop()


def one_address():
    host = Host()
    host.status, host.latency = 429, 0.2
    table = {f"site-{number}.org": "127.0.0.1" for number in range(600)}
    with _direct(table) as product:
        (product.folder / "sites.txt").write_text("".join(host.url(name, "/\n") for name in table))
        product.cost("crawl all -a seeds=sites.txt -s CLOSESPIDER_TIMEOUT=30")
    host.stop()
    seconds = sorted({round(visit.time - host.visits[0].time) for visit in host.visits})
    yield "600 domains on one address, all answering 429, for 30 s:"
    yield f"  {len(host.visits)} requests, {max(visit.at_once for visit in host.visits)} at once, in seconds {seconds}"
