"""Replays the product's scheduling function on the times at which real feeds posted."""

import csv
import gzip
import random
from bisect import bisect_right
from collections import defaultdict

from feedspider.config import Config
from feedspider.decide.schedule import DAY, Rhythm, next_wait

LEARNING_DAYS = 60


def load(path):
    feeds = defaultdict(list)
    with gzip.open(path, "rt") as file:
        for row in csv.DictReader(file):
            feeds[row["feed"]].append(int(float(row["published"])))
    return [sorted(times) for times in feeds.values()]


def replay(feeds, bounds, every=0):
    """Polls per feed per day, the mean delay of entries in minutes, and the mean of the feeds' own means.

    A feed joins on the first day knowing nothing, and learns only from what it has fetched.
    """
    start = min(times[0] for times in feeds) // DAY * DAY
    scored, end = start + LEARNING_DAYS * DAY, max(times[-1] for times in feeds)
    luck, polls, delays = random.Random(1), 0, []
    for times in feeds:
        now, taken, own = start + luck.randrange(1800), 0, []
        packed = Rhythm.starting([], now).pack()
        while taken < len(times) or now < end:
            rhythm = Rhythm.unpack(packed)
            if new := times[taken : bisect_right(times, now)]:
                rhythm = rhythm.with_posts(new, now)
                packed, taken = rhythm.pack(), taken + len(new)
                own += [now - moment for moment in new if moment >= scored]
            polls += scored <= now < end
            now += every or next_wait(rhythm, now, bounds, watched=now - start, luck=luck.random())[0]
        delays += [own] * bool(own)
    mean = sum(map(sum, delays)) / sum(map(len, delays)) / 60
    return (
        polls / len(feeds) / ((end - scored) / DAY),
        mean,
        sum(sum(own) / len(own) for own in delays) / len(delays) / 60,
    )


def run(lab):
    """The constants were tuned on the feeds with even numbers, and these are the others."""
    feeds, config = load(lab / "corpus" / "posting-times.csv.gz")[1::2], Config()
    cases = {"every 30 minutes": ((0, 0), 1800), "5 minutes to 24 hours": ((300, DAY), 0)}
    cases |= {f"tier {tier}": (config.bounds(tier), 0) for tier in ("fast", "known", "extra")}
    results = {name: replay(feeds, *case) for name, case in cases.items()}
    fixed_polls, fixed_delay, _ = results["every 30 minutes"]
    for name, (polls, delay, by_feed) in results.items():
        ratio = fixed_polls * fixed_delay / (polls * delay)
        yield f"{name}: {polls:.1f} polls a day, delay {delay:.1f} min ({by_feed:.0f} by feed), {ratio:.2f} times"
