"""A poll of a real feed that has one new entry, beside the reader library. The feeds are served as a proxy would."""

import re
import subprocess
import sys

from benchmarks.measure import installation
from tests.localweb.server import Answer, Web

READER = """
import sys, time, reader
library = reader.make_reader("reader.db")
for url in open("feeds.txt").read().split():
    library.add_feed(url, exist_ok=True)
start = time.process_time()
library.update_feeds(scheduled=False)
print(time.process_time() - start, library.get_entry_counts().total)
"""
_FIRST_ENTRY = re.compile(rb"<(item|entry)[\s>].*?</\1>", re.S)


def _redis_cpu(store):
    return sum(float(store.info()[name]) for name in ("used_cpu_user", "used_cpu_sys"))


def _cpu_of(product, line):
    store = product.store()
    before = _redis_cpu(store)
    return product.cost(f"{line} -s DOWNLOAD_DELAY=0 -s FEEDSPIDER_CHECK_LINKS=off").cpu + _redis_cpu(store) - before


def _reader(product):
    command = [sys.executable, "-c", READER]
    done = subprocess.run(command, env=product.env, cwd=product.folder, capture_output=True, text=True, check=True)
    return tuple(map(float, done.stdout.split()))


def run(lab):
    bodies = [path.read_bytes() for path in sorted((lab / "corpus" / "feeds").glob("*")) if path.suffix != ".tsv"]
    feeds = {f"http://s{n}.org/feed.xml": body for n, body in enumerate(bodies) if _FIRST_ENTRY.search(body)}
    web = Web()

    def serve(changed):
        web.routes |= {url: Answer(changed(body), headers={"Content-Type": "text/xml"}) for url, body in feeds.items()}

    with installation() as product:
        product.env |= web.environment()
        (product.folder / "feeds.txt").write_text("\n".join(feeds))
        serve(lambda body: _FIRST_ENTRY.sub(b"", body, count=1))
        product.cost("add feeds.txt -s DOWNLOAD_DELAY=0")
        listed = subprocess.run(product.command("export"), env=product.env, capture_output=True, text=True).stdout
        (product.folder / "feeds.txt").write_text(listed)  # without the twins that have been merged
        _, before = _reader(product)
        serve(lambda body: body)
        ours = -_cpu_of(product, "poll --once") + _cpu_of(product, "poll --once --force")
        theirs, after = _reader(product)
        entries, count = product.store().call("XLEN", "feedspider:entries"), len(listed.split())
    yield f"{count} feeds; new entries: {entries}, and reader's {after - before:.0f}"
    yield f"{ours / count * 1000:.1f} ms a poll against {theirs / count * 1000:.1f}, {theirs / ours:.1f} times"
