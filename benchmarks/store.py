"""The store at full size: its memory, the cost of a lease, and the commands that read it."""

import random
import time

from benchmarks.measure import installation
from feedspider.decide.history import KEPT, Poll, with_poll
from feedspider.decide.schedule import Rhythm
from feedspider.model.feeds import Feed, Polling, feed_id
from feedspider.model.finds import Link
from feedspider.read.lists.seeds import Seed
from feedspider.store.catalogue import Catalogue
from feedspider.store.frontier import Frontier
from feedspider.web import groups
from feedspider.web.places import groups_of, place_of, url_key
from feedspider.work import Ack, View

WORDS = "harbour budget survey grant policy winter forest bridge council market safety island energy museum".split()
LINKS_A_SITE = 50


def _memory(store):
    return int(store.info()["used_memory"])


def _page(lease, luck, count):
    origin = "https://www." + lease.job.site
    paths = (
        f"/{'/'.join(luck.sample(WORDS, 2))}/{'-'.join(luck.sample(WORDS, 3))}-{luck.randrange(9999)}"
        for _ in range(count)
    )
    return Ack(
        lease,
        done=[lease.job.url, lease.path],
        charge=True,
        links=[Link(origin + path, luck.randrange(100, 500)) for path in paths],
    )


def _fill_links(store, frontier, view, first, last, luck):
    """Each site's front page is fetched, and leaves its links."""
    for start in range(first, last, 200):
        own = View(scoped=True)
        seeds = [Seed(f"https://www.site-{number}.org/") for number in range(start, start + 200)]
        frontier.open_view(own, seeds)
        frontier.seed(seeds, own)
        frontier.exchange([_page(lease, luck, LINKS_A_SITE) for lease in frontier.exchange([], [own], 200)[0]], [], 0)
        frontier.drop_view(own.id)
    while int(store.call("HGET", store.prefix + "cursors", view.id) or 0) < int(
        store.call("HGET", store.prefix + "meta", "sequence")
    ):
        frontier.exchange([], [view], 0)


def _lease_and_ack(store, frontier, view, luck):
    """Microseconds of Redis's CPU for a job that brings five links: the median of five rounds."""
    rounds = []
    for _ in range(5):
        before, acks = store.info(), []
        for _ in range(40):
            acks = [_page(lease, luck, 5) for lease in frontier.exchange(acks, [view], 50)[0]]
        frontier.exchange(acks, [], 0)
        after = store.info()
        rounds.append(
            sum(float(after[name]) - float(before[name]) for name in ("used_cpu_user", "used_cpu_sys")) / 2000 * 1e6
        )
    return sorted(rounds)[2]


def links(total=10_000_000):
    with installation() as product:
        store, luck, view = product.store(), random.Random(1), View(mask=groups.ORG.bit)
        frontier, costs, filled = Frontier(store), [], 0
        frontier.open_view(view)
        for sites in (total // LINKS_A_SITE // 10, total // LINKS_A_SITE):
            _fill_links(store, frontier, view, filled, filled := sites, luck)
            memory = _memory(store)
            costs.append(_lease_and_ack(store, frontier, view, luck))
            yield f"{sites * LINKS_A_SITE:,} links: {memory / 1e6:,.0f} MB; lease and ack {costs[-1]:.0f} µs"
        yield f"lease and ack at ten times the size: {costs[1] / costs[0]:.2f} times the cost"
        yield f"status: {product.cost('status').seconds:.2f} s"


def _feed(number, luck, now, departed):
    """A feed that has long been polled: 15 entries, both validators, an alias, and a full history."""
    home = f"https://www.{luck.choice(WORDS)}-{number // 2}.{luck.choice(['org', 'com', 'edu', 'gov'])}/"
    url, history = f"{home}{luck.choice(WORDS)}{number % 2}/feed/", b""
    for _ in range(KEPT):
        history = with_poll(history, Poll(now - luck.randrange(86400), 304))
    state = Polling(
        now + luck.randrange(86400), "rhythm", f'W/"{luck.getrandbits(96):x}"', "Sat, 02 Jan 2027 08:00:00 GMT"
    )
    state.digest, state.size, state.fetched, state.history = luck.getrandbits(64), 40_000, now, history
    state.current, state.sketch, state.departed = luck.randbytes(60), luck.randbytes(60), luck.randbytes(4 * departed)
    state.rhythm = Rhythm.starting([now - luck.randrange(60 * 86400) for _ in range(60)], now).pack()
    feed = Feed(
        feed_id(url_key(url)), url, " ".join(luck.sample(WORDS, 4)).title(), home, groups_of(url), polling=state
    )
    feed.language, feed.format, feed.aliases, feed.sites = "en", "rss2.0", [url + "atom/"], [place_of(url).site]
    feed.found_on, feed.found_by, feed.first_seen, feed.last_entry = home, "link tag", now, now
    feed.organization = feed.title if number % 4 == 0 else ""
    return feed


def fill_feeds(store, first, last):
    """Half of the feeds have the full memory of 100 departed entries, and the rest anything below."""
    luck, now = random.Random(first), int(time.time())
    Catalogue(store).restore(_feed(n, luck, now, 100 if n % 2 else luck.randrange(100)) for n in range(first, last))


def _slowest_reply(store, process):
    slowest = 0
    while process.poll() is None:
        start = time.monotonic()
        store.call("PING")
        slowest = max(slowest, time.monotonic() - start)
        time.sleep(0.005)
    return slowest


def feeds(sizes=(1000, 150_000, 1_500_000)):
    with installation() as product:
        store, filled = product.store(), 0
        for size in sizes:
            fill_feeds(store, filled, filled := size)
            url = next(Catalogue(store).all())[0].url
            yield f"{size:,} feeds: {_memory(store) / 1e6:,.0f} MB of Redis"
            lines = [f"export -o f.{suffix}" for suffix in ("txt", "csv", "opml", "jsonl")] + [
                "report",
                "status",
                f"show {url}",
                "--help",
            ]
            lines += ["report --html r.html", "export --everything -o all.jsonl", f"ping {url}", "entries"] * (
                size <= 150_000
            )
            for line in lines:
                cost = product.cost(line)
                yield f"  {line.removesuffix(url)}: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB"
            if size <= 150_000:
                with installation() as other:
                    cost = other.cost(f"add {product.folder}/all.jsonl")
                yield f"  add all.jsonl: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB"
        slowest = _slowest_reply(store, product.start("export -o f.csv"))
        yield f"slowest reply of Redis during an export: {slowest * 1000:.0f} ms"
