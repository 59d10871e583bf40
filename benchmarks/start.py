"""The commands that only read, on a small catalogue, beside version 0.1.0 from this clone's history."""

import subprocess
import sys
from pathlib import Path

from benchmarks.measure import installation
from tests.localweb.content import add_blog
from tests.localweb.server import Web

RELEASE = "9037589"
ROOT = Path(__file__).parent.parent


def _install_release(folder):
    subprocess.run(f"git archive {RELEASE} | tar -x -C {folder}", shell=True, cwd=ROOT, check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    subprocess.run([folder / "env/bin/pip", "install", "--quiet", folder], check=True, capture_output=True)
    return str(folder / "env/bin/python")


def _seconds(python, web, blogs):
    with installation() as product:
        product.env |= web.environment()

        def cost(line):
            return product.cost([python, "-m", "feedspider", *line.split(), "-s", "DOWNLOAD_DELAY=0"]).seconds

        cost("add " + " ".join(blog.home + "feed" for blog in blogs))
        for blog in blogs:
            blog.publish()
        cost("poll --once --force")
        return {line: min(cost(line) for _ in range(5)) for line in ("show http://s1.org/feed", "entries", "export")}


def run():
    web = Web()
    blogs = [add_blog(web, f"http://s{number}.org") for number in range(50)]
    with installation() as release:
        then, now = (_seconds(python, web, blogs) for python in (_install_release(release.folder), sys.executable))
    for line, seconds in now.items():
        yield f"{line.split()[0]}: {seconds:.2f} s against {then[line]:.2f}, {then[line] / seconds:.1f} times as fast"
