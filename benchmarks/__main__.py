"""Run all the benchmarks that can run here, or those named."""

import argparse
import os
import platform
import shutil
import sys
from pathlib import Path

from benchmarks import (
    archives,
    articles,
    common_crawl,
    entries,
    names,
    parsing,
    partition,
    schedule,
    simulated,
    soak,
    start,
    store,
    workers,
)

ALONE = {
    "start": start.run,
    "commands": workers.commands,
    "processes": workers.processes,
    "memory": workers.memory,
    "takeover": workers.takeover,
    "soak": soak.run,
    "dns": names.silent,
    "address": names.one_address,
    "links": store.links,
    "feeds": store.feeds,
    "common-crawl": common_crawl.run,
    "partition": partition.run,
}
IN_THE_LAB = {
    "recall": simulated.recall,
    "manners": simulated.manners,
    "pages": simulated.pages,
    "publications": simulated.publications,
    "throughput": simulated.throughput,
    "hosts": simulated.hosts,
    "polls": simulated.polls,
    "entries": entries.run,
    "real-sites": simulated.real_sites,
    "parsing": parsing.run,
    "archives": archives.run,
    "articles": articles.run,
    "schedule": schedule.run,
}

parser = argparse.ArgumentParser(prog="run.py bench", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(ALONE | IN_THE_LAB))
parser.add_argument(
    "--lab", type=Path, help="a folder with miniweb/, peers/ and corpus/, which are not part of this project"
)
options = parser.parse_args()
if unknown := set(options.names) - set(ALONE | IN_THE_LAB):
    parser.error(f"there is no benchmark {min(unknown)}")

print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in options.names or ALONE | IN_THE_LAB:
    print(f"\n{name}", flush=True)
    if name in IN_THE_LAB and not options.lab:
        print("  skipped: it needs --lab")
    elif name == "partition" and not (sys.platform == "linux" and os.geteuid() == 0 and shutil.which("ip")):
        print("  skipped: it needs Linux, root and ip")
    else:
        for line in ALONE[name]() if name in ALONE else IN_THE_LAB[name](options.lab.resolve()):
            print(f"  {line}", flush=True)
