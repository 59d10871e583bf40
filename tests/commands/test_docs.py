"""The manual is run, and its tables are checked against the code."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from feedspider.cli import COMMANDS
from feedspider.config import SETTING_NAMES
from feedspider.model.rows import FEED_FIELDS
from feedspider.store.embedded import TUNING
from tests.conftest import wait_for
from tests.localweb.content import add_blog

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def runs_until_stopped(line):
    return re.search(r"^worker|^poll(?!.*--once)|--watch|--follow", line)


@pytest.fixture
def known_sites(fs, web):
    for origin in ("https://nasa.gov", "https://noaa.gov", "https://example.org"):
        add_blog(web, origin)
    (fs.folder / "agencies.csv").write_text("Agency;Website\nNASA;nasa.gov\nNOAA;noaa.gov\n")
    (fs.folder / "subscriptions.opml").write_text(
        '<opml><body><outline xmlUrl="https://example.org/feed"/></body></opml>'
    )


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if "\n$ feedspider " in text])
def test_the_commands_of_a_page(fs, known_sites, name):
    fs("add https://nasa.gov/feed")
    store = fs.store()
    for line in re.findall(r"^\$ feedspider ([^|\n]+)", PAGES[name], re.M):
        if not runs_until_stopped(line):
            fs(line)
            continue
        before = int(store.info()["total_connections_received"])
        process = fs.start(line)
        wait_for(lambda: int(store.info()["total_connections_received"]) > before + 1)  # noqa: B023
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(2)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1] and process.returncode in (0, 130)


def test_the_python_examples(fs, known_sites):
    for example in re.findall(r"```python\n(.*?)```", PAGES["python.md"], re.S)[:2]:
        done = subprocess.run([sys.executable, "-c", example], env=fs.env, capture_output=True, text=True)
        assert done.stdout.splitlines() == ["https://nasa.gov/feed nasa.gov", "https://noaa.gov/feed noaa.gov"]


def test_the_try_out(tmp_path):
    done = subprocess.run([sys.executable, "-m", "tests.localweb", tmp_path], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "3 new entries" in done.stderr and (tmp_path / "report.html").exists()


def test_the_cluster_settings_need_a_redis_url(fs):
    fs.env["SCRAPY_PROJECT"] = "cluster"
    del fs.env["SCRAPY_SETTINGS_MODULE"]
    assert "REDIS_URL is not set" in fs("worker", 2, cwd=ROOT).stderr


def test_the_reference_is_whole_and_links_lead_somewhere():
    assert [name for name in (*COMMANDS, *SETTING_NAMES, *FEED_FIELDS) if f"`{name}" not in PAGES["reference.md"]] == []
    for text in (PAGES["cluster.md"], (ROOT / "compose.yaml").read_text()):
        assert all(f"{name} {value}" in text for name, value in TUNING.items())
    for name, text in PAGES.items():
        folder = ROOT if name == "README.md" else ROOT / "docs"
        assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (folder / link).exists()] == []
