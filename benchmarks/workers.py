"""Whole runs against the tests' local web."""

import sys
import time
import zlib

from benchmarks.measure import installation, until
from feedspider.store.activity import Activity
from feedspider.store.records import Records
from tests.localweb.content import Blog, a, link, page
from tests.localweb.server import Answer, Web

_TEXT = "<div><p>" + "Words that stand for the text of a page. " * 20 + "</p></div>"


def endless_web(links=120, address="127.0.0.1"):
    """Every host has a feed, and pages without end whose links are all different. Cheap to serve."""
    web = Web(address)
    body = page(
        link("/feed"), *(a(f"/part{n % 9}/topic-KEY-{n}", f"Topic {n}") for n in range(links)), _TEXT * 40
    ).encode()
    feed = Blog("http://HOST/", "HOST").text().encode()

    def answer(hit):
        if hit.url.endswith("/robots.txt"):
            return Answer(status=404)
        if hit.url.endswith("/feed"):
            return Answer(feed.replace(b"HOST", hit.url.split("/")[2].encode()))
        return Answer(body.replace(b"KEY", b"%d" % (zlib.crc32(hit.url.encode()) % 9999)))

    web.fallback = answer
    return web


def write_sites(product, count):
    (product.folder / "sites.txt").write_text("".join(f"http://site-{number}.org/\n" for number in range(count)))


_ON_KNOWN_SITES = (
    *("find --from sites.txt --max-pages 3 --substitutes", "export --sites", "export --changed-since 1d"),
    *("poll --once --force", "read", "status --check", "status --prometheus", "report --html report.html"),
    *("backup copy", "remove sites.txt", "add feeds.txt", "reset --from sites.txt", "reset"),
    "crawl all -a seeds=sites.txt -a max_pages=3",
)


def commands():
    for count in (10, 3000):
        web = endless_web(30)
        with installation() as product:
            product.env |= web.environment()
            write_sites(product, count)
            (product.folder / "feeds.txt").write_text(
                (product.folder / "sites.txt").read_text().replace("/\n", "/feed\n")
            )
            calls = {
                "feedspider.find, known sites": "find('sites.txt', max_pages=3, settings={'DOWNLOAD_DELAY': 0})",
                "Catalogue.feeds": "Catalogue().feeds()",
                "Catalogue.sites": "Catalogue().sites()",
            }
            lines = ["seed sites.txt", "find --from sites.txt --max-pages 3", *calls, *_ON_KNOWN_SITES]
            yield f"{count:,} sites:"
            for line in lines:
                script = [sys.executable, "-c", f"import feedspider; list(feedspider.{calls.get(line)})"]
                cost = product.cost(script if line in calls else line + " -s DOWNLOAD_DELAY=0")
                yield f"  {line}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
        web.stop()


def processes():
    rates = {}
    for number in (1, 2) * 3:
        web = endless_web()
        with installation() as product:
            product.env |= web.environment()
            write_sites(product, 1000)
            product.cost("seed sites.txt")
            worker = product.start(f"worker --thorough --processes {number} -s DOWNLOAD_DELAY=0")
            until(lambda: len(web.log) > 3500, 120)  # noqa: B023
            before = len(web.log)
            time.sleep(8)
            rates.setdefault(number, []).append((len(web.log) - before) / 8)
            worker.terminate()
            worker.wait()
        web.stop()
    one, two = (sorted(rates[number])[1] for number in (1, 2))
    yield f"pages a second, median of three: {one:.0f} with one process, {two:.0f} with two: {two / one:.2f} times"


def memory(hosts=20_000):
    web = endless_web()
    with installation() as product:
        product.env |= web.environment()
        write_sites(product, hosts)
        line = "crawl all -a seeds=sites.txt -a max_pages=2 -s DOWNLOAD_DELAY=0"
        cost = product.cost(line, before=["bash", "-c", 'ulimit -n 1024 && exec "$@"', "-"])
        found = Records(product.store()).size()
    yield f"{hosts:,} hosts, {len(web.log):,} requests, {found:,} feeds: {cost.megabytes:.0f} MB at the peak"


def takeover():
    """With the default lease."""
    web = endless_web(5)
    web.latency = 0.5
    with installation() as product:
        product.env |= web.environment()
        write_sites(product, 50)
        product.cost("seed sites.txt")
        doomed = product.start("worker --thorough --max-pages 3 -s DOWNLOAD_DELAY=0")
        until(lambda: len(web.log) > 120, 60)
        doomed.kill()
        killed, before = time.time(), len(web.log)
        heir, store = product.start("worker --thorough --max-pages 3 -s DOWNLOAD_DELAY=0"), product.store()
        until(lambda: len(set(web.urls())) == 50 * 4 and Activity(store).workers(), 120)
        heir.terminate()
        heir.wait()
    resumed = max(
        min(hit.time for hit in web.log[before:] if hit.host == host) for host in {hit.host for hit in web.log[before:]}
    )
    yield f"all 50 lanes resumed {resumed - killed:.0f} s after kill -9; {len(web.hits()) - 200} requests repeated"
