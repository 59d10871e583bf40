"""A worker and a poller through many rounds of polls, revisits and kills, while feeds publish."""

import subprocess
import time
from collections import Counter
from typing import NamedTuple

import msgspec

from benchmarks.measure import installation, until
from feedspider.store.archive import Archive
from feedspider.store.records import Records
from tests.localweb.content import a, add_blog, page
from tests.localweb.server import Web

_SITES, _PAGES, _ROUNDS = 12, 5, 200
_LINES = {"worker": "worker -s DOWNLOAD_DELAY=0", "poller": "poll --every 1s -s DOWNLOAD_DELAY=0"}
_SETTINGS = {"FEEDSPIDER_REVISIT": "40s", "FEEDSPIDER_STREAM_LENGTH": "50", "FEEDSPIDER_LEASE_SECONDS": "3"}
# By round. None falls between the samples, where a new process would hide a leak.
_KILLS = {10: "poller", 20: "worker", 30: "poller", 40: "worker", 50: "poller"}
_SAMPLES = (80, 110, 140, 170, _ROUNDS)
_LONGEST_SECONDS = 600


class Site(NamedTuple):
    blog: object
    counts: Counter


def _serve(web, origin):
    """A blog whose front page counts its visits, and whose feed counts its polls."""
    blog, counts = add_blog(web, origin, *(a(f"/p{number}") for number in range(_PAGES))), Counter()
    web.routes |= {f"{origin}/p{number}": page() for number in range(_PAGES)}
    front, feed = web.routes[origin + "/"], web.routes[origin + "/feed"]
    web.routes[origin + "/"] = lambda hit: counts.update(["visits"]) or front
    web.routes[origin + "/feed"] = lambda hit: counts.update(["polls"] * ("if-none-match" in hit.headers)) or feed(hit)
    return Site(blog, counts)


def _least(sites, what):
    return min(site.counts[what] for site in sites)


def _megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1e3


def _memory(store, running):
    keys = list({key for keys in store.scan("SCAN") for key in keys})
    sizes = store.batch([("MEMORY", "USAGE", key, "SAMPLES", 0) for key in keys])
    stories, others = [], []
    for key, size in zip(keys, sizes, strict=True):
        (stories if key.startswith(f"{store.prefix}stories:".encode()) else others).append(size or 0)
    processes = ", ".join(f"{name} {_megabytes(process):.1f} MB" for name, process in running.items())
    return (
        f"{processes}; Redis {int(store.info()['used_memory']) / 1e6:.2f} MB, with {len(others)} keys of "
        f"{sum(others) / 1e3:.0f} kB, and {len(stories)} stories of {sum(stories) / 1e3:.0f} kB"
    )


def _recorded(store):
    return Counter(msgspec.json.decode(text)["url"] for _, text in Archive(store).read((0, 0)))


def _rounds(product, store, sites, running, published):
    deadline = time.monotonic() + _LONGEST_SECONDS
    for number in range(1, _ROUNDS + 1):
        published += [site.blog.publish() for site in sites[number % 4 :: 4]]
        until(lambda: _least(sites, "polls") >= number, deadline - time.monotonic())  # noqa: B023
        if name := _KILLS.get(number):
            running[name].kill()
            running[name].wait()
            running[name] = product.start(_LINES[name])
        if number in _SAMPLES:
            yield f"round {number}: {_memory(store, running)}"


def run():
    web, running, published, start = Web(), {}, [], time.monotonic()
    origins = [f"http://site-{number}.org" for number in range(_SITES)]
    sites = [_serve(web, origin) for origin in origins]
    with installation() as product:
        product.env |= web.environment() | _SETTINGS
        product.cost("seed " + " ".join(origins))
        store = product.store()
        try:
            running["worker"] = product.start(_LINES["worker"])
            until(lambda: Records(store).size() == _SITES, 60)
            running["poller"] = product.start(_LINES["poller"])
            yield from _rounds(product, store, sites, running, published)
        finally:
            for process in running.values():
                process.kill()
                process.wait()
        time.sleep(int(_SETTINGS["FEEDSPIDER_LEASE_SECONDS"]))
        product.cost("poll --once --force -s DOWNLOAD_DELAY=0")
        recorded = _recorded(store)
    web.stop()
    lost, extra = Counter(published) - recorded, recorded - Counter(published)
    revisits, seconds = _least(sites, "visits") - 1, time.monotonic() - start
    yield f"{_SITES} feeds, {_ROUNDS} rounds, {revisits} revisits, {len(_KILLS) + len(running)} kills, {seconds:.0f} s"
    yield f"{len(published)} entries published: {lost.total()} lost, {extra.total()} repeated or unknown"
    if lost or extra or revisits < 2:
        raise RuntimeError(f"the soak failed; lost: {list(lost)[:5]}, repeated or unknown: {list(extra)[:5]}")
