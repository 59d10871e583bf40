"""The try-out: the real spiders and the real poller on the sample web. Its files are left in the folder given."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.localweb.content import page
from tests.localweb.sample import Sample
from tests.localweb.server import Web


def main(folder):
    web = Web()
    sample = Sample(web)
    folder.mkdir(exist_ok=True)
    (folder / "sites.csv").write_text(sample.seeds_csv(), encoding="utf-8")
    with tempfile.TemporaryDirectory() as data:
        inherited = {name: value for name, value in os.environ.items() if name != "REDIS_URL"}
        own = {"FEEDSPIDER_DATA_DIR": data, "FEEDSPIDER_LINGER": "5", "SCRAPY_SETTINGS_MODULE": "feedspider.defaults"}

        def feedspider(line):
            print(f"\n$ feedspider {line}", flush=True)
            command = [sys.executable, "-m", "feedspider", *line.split(), "-s", "DOWNLOAD_DELAY=0.05"]
            subprocess.run(command, cwd=folder, env=inherited | web.environment() | own, check=True)

        feedspider("crawl all -a seeds=sites.csv")
        for blog in sample.blogs[:3]:
            web.routes[blog.publish()] = page()
        for line in ("poll --once --force", "entries", "report", "export -o feeds.opml", "report --html report.html"):
            feedspider(line)
    print(f"\nAll of this ran on made-up sites on this machine. Open {folder / 'report.html'}")


main(Path(sys.argv[1]))
