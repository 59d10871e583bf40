"""The project as it is shipped: a wheel, and an egg on Scrapyd."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.conftest import wait_for
from tests.localweb.content import add_blog
from tests.redis_server import free_port

BIN = Path(sys.executable).parent


@pytest.fixture
def source(root, tmp_path):
    """A copy, since building writes into the tree."""
    pytest.importorskip("setuptools", "77")
    return shutil.copytree(
        root, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "__pycache__")
    )


def test_the_wheel_has_every_file_and_runs_from_any_folder(fs, web, source):
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    wheel = zipfile.ZipFile(next((source / "dist").glob("*.whl")))
    own = {
        str(path.relative_to(source))
        for path in (source / "feedspider").rglob("*.*")
        if "__pycache__" not in path.parts
    }
    assert own | {"feedspider/seeds/edu.csv"} <= set(wheel.namelist())
    wheel.extractall(fs.folder / "installed")
    fs.env["PYTHONPATH"] = str(fs.folder / "installed")
    del fs.env["SCRAPY_SETTINGS_MODULE"]
    add_blog(web, "https://www.mit.edu")
    fs("crawl edu -a hubs= -a include=mit.edu -a exclude=.ac.")
    assert [feed["organization"] for feed in fs.feeds().values()] == ["Massachusetts Institute of Technology"]


def test_it_deploys_to_scrapyd(fs, web, source):
    pytest.importorskip("scrapyd_client")
    add_blog(web, "http://a.edu")
    port, home = free_port(), fs.folder / "scrapyd"
    home.mkdir()
    (home / "scrapyd.conf").write_text(
        f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.2\n"
    )
    (source / "scrapy.cfg").write_text(
        (source / "scrapy.cfg").read_text().replace("localhost:6800", f"127.0.0.1:{port}")
    )
    environment = {name: value for name, value in fs.env.items() if name != "SCRAPY_SETTINGS_MODULE"}
    server = subprocess.Popen([BIN / "scrapyd", "--pidfile="], cwd=home, env=environment, stdout=subprocess.DEVNULL)
    try:
        deploy = [BIN / "scrapyd-deploy"]
        wait_for(lambda: b'"ok"' in subprocess.run(deploy, cwd=source, env=os.environ, capture_output=True).stdout, 90)
        job = b"project=feedspider&spider=edu&seeds=http://a.edu&setting=DOWNLOAD_DELAY%3D0"
        assert json.load(urlopen(f"http://127.0.0.1:{port}/schedule.json", job))["status"] == "ok"
        wait_for(lambda: json.load(urlopen(f"http://127.0.0.1:{port}/daemonstatus.json"))["finished"])
        assert list(fs.feeds()) == ["http://a.edu/feed"]
    finally:
        server.terminate()
        server.wait()
