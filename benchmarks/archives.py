"""`import` on real pages packed as a WARC, beside a plain FastWARC and lxml script."""

import csv
import sys

import msgspec

from benchmarks.measure import installation
from feedspider.web.places import url_key
from feedspider.web.urls import normalise
from tests.localweb.warc import gzipped, record

COPIES = 30
PLAIN = """
import sys, lxml.html
from urllib.parse import urljoin
from fastwarc.warc import ArchiveIterator, WarcRecordType
for record in ArchiveIterator(open(sys.argv[1], "rb"), record_types=WarcRecordType.response, auto_decode="all"):
    tree = lxml.html.fromstring(record.reader.read())
    for element in tree.iter("link", "a"):
        href = element.get("href") or ""
        if "+xml" in (element.get("type") or "") or "rss" in href or "feed" in href:
            print(urljoin(record.headers["WARC-Target-URI"], href))
"""


def _queued(store):
    members = (each for key in store.call("KEYS", "*queue:duty import*") for each in store.call("ZRANGE", key, 0, -1))
    return {url_key(msgspec.json.decode(member)["job"]["url"]) for member in members}


def run(lab):
    folder = lab / "corpus" / "pages"
    rows = list(csv.DictReader((folder / "index.tsv").open(encoding="utf-8"), delimiter="\t", quoting=csv.QUOTE_NONE))
    archive = gzipped(record(row["url"], (folder / row["file"]).read_bytes()) for row in rows) * COPIES
    with installation() as product:
        (product.folder / "pages.warc.gz").write_bytes(archive)
        store = product.store()
        plain = product.cost([sys.executable, "-c", PLAIN, "pages.warc.gz"])
        one, two = (product.cost(f"import pages.warc.gz --offline --processes {number}") for number in (1, 2))
        queued = _queued(store)
    known = [url_key(normalise(row["feed"])) for row in rows if row["feed"]]
    pages = len(rows) * COPIES
    yield f"{pages / one.cpu:.0f} pages per CPU-second against {pages / plain.cpu:.0f}, {plain.cpu / one.cpu:.1f} times"
    yield f"{sum(key in queued for key in known)} of {len(known)} known feeds queued, in {one.megabytes:.0f} MB"
    yield f"two processes: {one.seconds / two.seconds:.2f} times as fast as one"
