"""`seed --common-crawl --group gov` on a stand-in with a million index lines, through 503s and a kill."""

import base64
import random
import time
from itertools import pairwise

from benchmarks.measure import installation, until
from feedspider.read.archives.cdx import blocks_in
from tests.localweb.common_crawl import CRAWL, INDEX, StandIn, index_files, line, queued

LINES_A_HOST = 20
# Hosts under each suffix. Each run of the group lies among others' lines, so its end blocks are shared.
GOV = {"gov": 13_500, "gov.uk": 800, "gouv.fr": 300, "gc.ca": 200, "state.tx.us": 200}
OTHERS = {"ca": 1500, "com": 16_000, "de": 3000, "edu": 2000, "fr": 2000, "go.it": 100, "google": 100, "gr": 800}
OTHERS |= {"org": 6000, "co.uk": 2000, "org.uk": 1000, "us": 500}


def _lines(suffixes, luck):
    for suffix, hosts in suffixes.items():
        for number in range(hosts):
            for page in range(LINES_A_HOST):
                is_feed = page == 1 and number % 3 == 0
                url = f"https://www.site{number}.{suffix}/" + ("rss.xml" if is_feed else f"p/{page}")
                record = {
                    "digest": base64.b16encode(luck.randbytes(16)).decode(),
                    "length": str(luck.randrange(99_999)),
                    "offset": str(luck.randrange(10**9)),
                    "filename": f"crawl-data/{CRAWL}/segments/{luck.randrange(100)}/warc/{luck.randrange(900)}.warc.gz",
                }
                yield line(url, "application/rss+xml" if is_feed else "text/html", **record)


def _size_of_blocks_with(wanted, files):
    """A block is the least that can be unpacked."""
    wanted = {text.rstrip() for text in wanted}
    blocks = (block for path, body in files.items() if path.endswith(".gz") for block in blocks_in(bytes(body), path))
    return sum(size for size, lines in blocks if not wanted.isdisjoint(lines))


def run():
    luck = random.Random(1)
    wanted = list(_lines(GOV, luck))
    lines = wanted + list(_lines(OTHERS, luck))
    files = index_files(lines)
    size = sum(len(body) for path, body in files.items() if path.startswith(INDEX))
    share = size * sum(map(len, wanted)) / sum(map(len, lines))
    sites = {f"site{number}.{suffix}" for suffix, hosts in GOV.items() for number in range(hosts)}
    feeds = {f"https://www.site{n}.{suffix}/rss.xml" for suffix, hosts in GOV.items() for n in range(0, hosts, 3)}
    holding = _size_of_blocks_with(wanted, files)
    yield (
        f"{len(lines):,} lines in {size / 1e6:.1f} MB; the group's share is {share / 1e6:.1f} MB, "
        f"in blocks of {holding / 1e6:.1f} MB"
    )
    for is_troubled in (False, True):
        start = time.monotonic()
        server, found = _seed(files, is_troubled)
        gap = min(later[0] - earlier[0] for earlier, later in pairwise(server.requests))
        yield (
            f"{'three 503s and a kill' if is_troubled else 'undisturbed'}: {len(found[0]):,} sites and "
            f"{len(found[1]):,} feeds, {'exactly' if found == (sites, feeds) else 'NOT'} the group's; "
            f"{server.sent / share:.3f} times its share and {server.sent / holding:.3f} times its blocks, "
            f"in {len(server.requests)} requests at least {gap:.2f} s apart; {time.monotonic() - start:.0f} s"
        )


def _seed(files, is_troubled):
    server, command = StandIn(files), "seed --common-crawl --group gov"
    try:
        with installation() as product:
            product.env |= server.environment()
            store = product.store()
            if is_troubled:
                server.faults = {2: 503, 7: 503, 8: 503}
                process = product.start(command)
                try:
                    until(lambda: store.call("ZCARD", store.prefix + "revisits") > 6000, 120)
                finally:
                    process.kill()
                    process.wait()
            product.cost(command)
            return server, queued(store)
    finally:
        server.stop()
