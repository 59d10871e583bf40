"""Runs in the lab's simulated web, beside the peers. Its CPU figures cover every process, Redis included."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks.measure import installation
from benchmarks.workers import endless_web, write_sites

CRAWL = "feedspider crawl all -a seeds=$MINIWEB/sites.txt"
FAST, EXPORT = " -s DOWNLOAD_DELAY=0", " && feedspider export > $MINIWEB/found.txt"
THOROUGH = " -a thorough=1"
FILES = " $MINIWEB/sites.txt $MINIWEB/found.txt"


def miniweb(lab, command, sites=100, kinds="", **options):
    """The score, with what the command printed and the servers' log."""
    options |= {"sites": sites} | ({"kinds": lab / "miniweb" / f"{kinds}.py"} if kinds else {})
    with tempfile.TemporaryDirectory() as out:
        flags = [f"--{name}={value}" for name, value in (options | {"out": out}).items()]
        done = subprocess.run([lab / "miniweb" / "miniweb", *flags, command], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr[-2000:])
        log = [json.loads(line) for line in Path(out, "requests.jsonl").read_text().splitlines()]
    return json.loads(done.stdout) | {"printed": done.stderr, "log": log}


def _quality(score):
    noise = ", ".join(
        f"{score[name]} {name.replace('_', ' ')}"
        for name in ("duplicates", "comment_feeds", "not_feeds", "robots_violations")
    )
    return f"{score['publications']} publications in {score['requests']:,} requests; {noise}"


def _manners(score):
    return (
        f"closest gap {score['closest_gap_on_a_domain']} s, "
        f"busiest second on a platform {score['busiest_second_on_a_platform']}, "
        f"most pages from a host {score['most_pages_from_a_host']}, repeated requests {score['repeated_requests']}"
    )


def recall(lab):
    command = f"{CRAWL}{FAST}{EXPORT}"
    for seed in (1, 7, 42):
        yield f"100 sites, seed {seed}: {_quality(miniweb(lab, command, seed=seed))}"
    for kinds, sites in (("real_feeds", 244), ("real_pages", 281)):
        yield f"{kinds}: {_quality(miniweb(lab, command, sites, kinds))}"


def manners(lab):
    score = miniweb(lab, CRAWL + EXPORT)
    yield f"one crawl with the defaults: {_quality(score)}; {_manners(score)}"
    workers = "".join(
        f"timeout 200 feedspider worker --groups {names} & "
        for names in ("edu,gov,mil", "com,news", "org,blogspot,wordpress,typepad")
    )
    score = miniweb(lab, f"feedspider seed $MINIWEB/sites.txt; {workers} wait{EXPORT}")
    yield f"three workers with the defaults: {_quality(score)}; {_manners(score)}"


def pages(lab):
    ours = miniweb(lab, CRAWL + THOROUGH + FAST, kinds="real_pages")
    stock = miniweb(lab, f"{lab}/peers/stock_scrapy.py{FILES}", kinds="real_pages")
    mine, theirs = (score["pages"] / score["cpu_seconds"] for score in (ours, stock))
    yield f"pages per CPU-second: {mine:.0f} against stock Scrapy's {theirs:.0f}, {mine / theirs:.1f} times"
    # Those sites serve one page at every path, which favours a crawler that remembers anchors. These never repeat one.
    rates = []
    for command in (
        "crawl all -a seeds=sites.txt" + THOROUGH + FAST,
        [f"{lab}/peers/stock_scrapy.py", "sites.txt", "found.txt"],
    ):
        web = endless_web()
        with installation() as product:
            product.env |= web.environment()
            write_sites(product, 50)
            cpu = product.cost(command).cpu
            if isinstance(command, str):
                cpu += sum(float(product.store().info()[name]) for name in ("used_cpu_user", "used_cpu_sys"))
        rates.append(len(web.hits()) / cpu)
    yield f"with 120 new links on every page: {rates[0]:.0f} against {rates[1]:.0f}, {rates[0] / rates[1]:.1f} times"


def publications(lab):
    commands = {
        "feedspider": f"{CRAWL} -a max_pages=20{FAST}{EXPORT}",
        "stock Scrapy": f"{lab}/peers/stock_scrapy.py{FILES}",
    }
    commands |= {name: f"{lab}/peers/finders.py {name}{FILES}" for name in ("feedsearch-default", "feedfinder2")}
    costs = {}
    for name, command in commands.items():
        score = miniweb(lab, command)
        costs[name] = score["cpu_seconds"] / int(score["publications"].split()[0]) * 1000
        yield f"{name}: {costs[name]:.0f} ms of CPU per publication; {_quality(score)}"
    yield f"against the best peer: {costs.pop('feedspider') / min(costs.values()):.2f} of its cost"


def throughput(lab):
    score = miniweb(lab, CRAWL + " -s CLOSESPIDER_TIMEOUT=60", 3000, latency=0.2)
    start = score["log"][0]["time"]
    rates = [
        sum(second <= row["time"] - start < second + 10 for row in score["log"]) / 10 for second in range(0, 60, 10)
    ]
    yield f"3,000 sites, 200 ms latency: {', '.join(f'{rate:.0f}' for rate in rates)} a second, by 10 s"


def hosts(lab):
    peak = "import os, sys; print('peak', os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
    score = miniweb(lab, f'ulimit -n 1024; python -c "{peak}" {CRAWL} -a max_pages=1{FAST}', 20_000, timeout=1200)
    megabytes, visited = int(score["printed"].rpartition("peak")[2]) / 1000, len({row["host"] for row in score["log"]})
    yield f"{visited:,} hosts over HTTPS, {score['requests']:,} requests: {megabytes:.0f} MB at the peak"


def real_sites(lab):
    commands = {"feedspider": f"{CRAWL}{FAST}{EXPORT}", "stock Scrapy": f"{lab}/peers/stock_scrapy.py{FILES}"}
    costs = []
    for name, command in commands.items():
        score = miniweb(lab, command, 40, "real_sites")
        costs.append(score["cpu_seconds"] / int(score["publications"].split()[0]) * 1000)
        yield f"{name}: {costs[-1]:.0f} ms of CPU per publication; {_quality(score)}, {score['tag_feeds']} tag feeds"
    yield f"{costs[1] / costs[0]:.1f} times"


def polls(lab, sites=1000, rounds=4):
    """A round's cost is what it adds to a run beyond a round with nothing due. So Redis counts, but not starting."""
    trust = "mount --bind $SSL_CERT_FILE /etc/ssl/certs/ca-certificates.crt"
    add = f"feedspider add $MINIWEB/feeds.txt{FAST} | wc -l"
    base = miniweb(lab, add + f" && feedspider poll --once{FAST}" * rounds, sites)
    ours = miniweb(lab, add + f" && feedspider poll --once --force{FAST}" * rounds, sites)
    count = int(re.search(r"^\d+$", base["printed"], re.M)[0])
    mine = (ours["cpu_seconds"] - base["cpu_seconds"]) / rounds / count * 1000
    some = f"{trust}; head -200 $MINIWEB/feeds.txt > $MINIWEB/some; {lab}/peers/pollers.py reader $MINIWEB/some 2"
    theirs = float(re.findall(r"round 2: ([\d.]+)", miniweb(lab, some, sites)["printed"])[0])
    yield f"{count:,} unchanged feeds: {mine:.2f} ms a poll against reader's {theirs} ms, {theirs / mine:.1f} times"
    yield f"  missed 304s: {ours['missed_304s']}"
