"""The store at full size: its memory, the cost of a lease, and the commands that read it."""

import random
import time

from msgspec.structs import replace

from benchmarks.measure import installation
from feedspider.actions.plant import plant
from feedspider.decide.history import KEPT, PastPoll, with_poll
from feedspider.decide.novelty import LEAST_MARKS_KEPT, SHORT_KEYS_KEPT
from feedspider.decide.schedule import Rhythm
from feedspider.model.feeds import Feed, Polling, Reason, Seen, Twin, feed_id
from feedspider.model.finds import Link, Way
from feedspider.model.groups import Groups
from feedspider.model.outcomes import Outcome
from feedspider.model.seeds import Seed
from feedspider.model.views import CrawlView
from feedspider.store.acks import Ack
from feedspider.store.frontier import Frontier
from feedspider.store.records import Records
from feedspider.store.views import Views
from feedspider.web.places import place_of, url_key
from feedspider.web.urls import split

GROUPS = Groups()
WORDS = "harbour budget survey grant policy winter forest bridge council market safety island energy museum".split()
LINKS_A_SITE = 50


def _memory(store):
    return int(store.info()["used_memory"])


def _page(lease, luck, count):
    origin = "https://www." + lease.site
    paths = (
        f"/{'/'.join(luck.sample(WORDS, 2))}/{'-'.join(luck.sample(WORDS, 3))}-{luck.randrange(9999)}"
        for _ in range(count)
    )
    site = replace(lease.context.site, pages=lease.context.site.pages + 1, pages_read=1, visited=int(time.time()))
    links = [Link(origin + path, luck.randrange(100, 500)) for path in paths]
    return Ack(lease, Outcome(site=site, fetched=[lease.job.url, split(lease.job.url)[1]], links=links))


def _fill_links(store, frontier, view, first, last, luck):
    """Each site's front page is fetched, and leaves its links."""
    for start in range(first, last, 200):
        seeds = [Seed(f"https://www.site-{number}.org/") for number in range(start, start + 200)]
        own = Views(store).open(CrawlView(scoped=True), seeds)
        plant(store, seeds, own)
        frontier.exchange([_page(lease, luck, LINKS_A_SITE) for lease in frontier.exchange([], [own], 200)[0]], [], 0)
        Views(store).drop(own.id)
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
        store, luck = product.store(), random.Random(1)
        frontier, costs, filled = Frontier(store), [], 0
        view = Views(store).open(CrawlView(groups=frozenset({"org"})))
        for sites in (total // LINKS_A_SITE // 10, total // LINKS_A_SITE):
            _fill_links(store, frontier, view, filled, filled := sites, luck)
            memory = _memory(store)
            costs.append(_lease_and_ack(store, frontier, view, luck))
            yield f"{sites * LINKS_A_SITE:,} links: {memory / 1e6:,.0f} MB; lease and ack {costs[-1]:.0f} µs"
        yield f"lease and ack at ten times the size: {costs[1] / costs[0]:.2f} times the cost"
        yield f"status: {product.cost('status').seconds:.2f} s"


def _feed(number, luck, now, departed):
    """A feed that has long been polled: 15 entries, both validators, an alias, a description and a full history."""
    home = f"https://www.{luck.choice(WORDS)}-{number // 2}.{luck.choice(['org', 'com', 'edu', 'gov'])}/"
    url, history = f"{home}{luck.choice(WORDS)}{number % 2}/feed/", b""
    for _ in range(KEPT):
        history = with_poll(history, PastPoll(now - luck.randrange(86400), 304))
    marks = min(15 + departed, LEAST_MARKS_KEPT)
    state = Polling(
        due=now + luck.randrange(86400),
        reason=Reason.RHYTHM,
        etag=f'W/"{luck.getrandbits(96):x}"',
        modified="Sat, 02 Jan 2027 08:00:00 GMT",
        digest=luck.getrandbits(64),
        size=40_000,
        fetched=now,
        seen=Seen(luck.randbytes(16 * marks), 15, luck.randbytes(4 * departed)),
        sketch=luck.randbytes(60),
        rhythm=Rhythm.starting([now - luck.randrange(60 * 86400) for _ in range(60)], now).pack(),
        history=history,
        links_to=place_of(url).domain,
    )
    title = " ".join(luck.sample(WORDS, 4)).title()
    return Feed(
        feed_id(url_key(url)),
        url,
        title,
        home,
        GROUPS.ordered(GROUPS.of(url)),
        organization=title if number % 4 == 0 else "",
        language="en",
        format="rss2.0",
        aliases=(url + "atom/",),
        sites=(place_of(url).site,),
        found_on=home,
        found_by=Way.LINK_TAG,
        first_seen=now,
        last_entry=now,
        description=" ".join(luck.sample(WORDS, 8)),
        categories=tuple(luck.sample(WORDS, 4)),
        entries_per_month=12.5,
        twins=(Twin(url + "atom/", Way.LINK_TAG, home, top=luck.randbytes(4), asked=now),),
        polling=state,
    )


def fill_feeds(store, first, last):
    """Half of the feeds have the full memory of departed entries, and the rest anything below."""
    luck, now, most = random.Random(first), int(time.time()), SHORT_KEYS_KEPT
    Records(store).restore(_feed(n, luck, now, most if n % 2 else luck.randrange(most)) for n in range(first, last))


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
            url = next(Records(store).all())[0].url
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
