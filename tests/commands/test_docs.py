"""The manual is run, and its tables are checked against the code."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from feedspider.cli import COMMANDS
from feedspider.config import SETTING_NAMES
from feedspider.model.rows import FEED_FIELDS
from feedspider.store.embedded import TUNING
from tests.conftest import wait_for
from tests.localweb.content import a, add_blog

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def runs_until_stopped(line):
    return re.search(r"^worker|^poll(?!.*--once)|--watch|--follow", line)


@pytest.fixture
def known_sites(fs, web):
    for origin in ("https://nasa.gov", "https://noaa.gov", "https://example.org", "https://example.com"):
        add_blog(web, origin)
    (fs.folder / "agencies.csv").write_text("Agency;Website\nNASA;nasa.gov\nNOAA;noaa.gov\n")
    workbook = openpyxl.Workbook()
    for row in (("Agency", "Website"), ("NASA", "nasa.gov"), ("NOAA", "noaa.gov")):
        workbook.active.append(row)
    workbook.save(fs.folder / "agencies.xlsx")


def write_the_readmes_project(fs):
    (fs.folder / "mine").mkdir()
    for name, code in re.findall(r"`([\w./]+)`:\n\n```\w+\n(.*?)```", PAGES["README.md"], re.S):
        (fs.folder / name).write_text(code)
    del fs.env["SCRAPY_SETTINGS_MODULE"]


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if "\n$ feedspider " in text])
def test_the_commands_of_a_page(fs, known_sites, name):
    fs("add https://nasa.gov/feed")
    if name == "README.md":
        write_the_readmes_project(fs)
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


def test_the_readmes_group_and_pipeline(fs, web):
    write_the_readmes_project(fs)
    add_blog(web, "https://example.org", a("https://museum.example.net/"))
    add_blog(web, "https://museum.example.net")
    fs(re.search(r"^\$ feedspider (crawl museum.*)", PAGES["README.md"], re.M)[1])
    assert f"$ cat new-feeds.txt\n{(fs.folder / 'new-feeds.txt').read_text()}```" in PAGES["README.md"]


def test_the_readmes_consumer_is_the_one_that_test_entries_runs():
    assert re.search(r"```python\n.*?```", PAGES["polling.md"], re.S)[0] in PAGES["README.md"]


def test_the_readme_links_every_page():
    assert [name for name in PAGES if f"(docs/{name})" not in PAGES["README.md"]] == ["README.md"]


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
