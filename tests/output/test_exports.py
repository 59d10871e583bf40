import csv
import io
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from feedspider.errors import FeedspiderError
from feedspider.output.files import replacing


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def test_every_format_holds_the_same_feeds_in_the_same_order(fs, catalogue):
    for name in ("f.opml", "f.CSV", "f.txt"):
        fs(f"export -o {name}")
    assert (fs.folder / "f.txt").read_text().split() == list(fs.feeds()) == sorted(catalogue)
    body = ElementTree.parse(fs.folder / "f.opml").find("body")
    assert [folder.get("text") for folder in body] == ["edu", "gov", "other", "wordpress"]
    assert {each.get("xmlUrl"): each.get("text") for folder in body for each in folder} == catalogue
    rows = list(csv.DictReader((fs.folder / "f.CSV").open(encoding="utf-8-sig")))
    assert [row["url"] for row in rows] == sorted(catalogue) and rows[3]["title"].startswith("'=")
    assert fs("add f.CSV").stdout.split() == sorted(catalogue)


def test_scrapys_own_csv_is_safe_too_and_can_be_appended_to(fs, web):
    for host, title in (("e.org", "=1+1"), ("f.org", "@x")):
        web.routes[f"http://{host}/"] = f'<rss version="2.0"><channel><title>{title}</title></channel></rss>'
        fs(f"crawl org -a seeds=http://{host} -o out.csv")
    assert [row["title"] for row in csv.DictReader((fs.folder / "out.csv").open(encoding="utf-8-sig"))] == [
        "'=1+1",
        "'@x",
    ]


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (old := tmp_path / "f.txt").write_text("old")
    with pytest.raises(FeedspiderError, match="No space"), replacing(str(old)) as file:
        file.write("new")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_reports_hosts_add_up(fs, catalogue):
    report = fs.json("report")
    assert {name: n for name, n in report["hosts"].items() if n} == {"WordPress": 1, ".edu": 1, ".gov": 1, "other": 1}
    assert report["total"] == 4 and report["groups"]["news"]["feeds"] == 1


@needs("newsboat")
def test_newsboat_imports_the_opml(fs, catalogue):
    fs("export -o f.opml")
    (fs.folder / "urls").touch()
    subprocess.run(
        "newsboat -u urls -c cache -C /dev/null -i f.opml".split(),
        cwd=fs.folder,
        env=fs.env | {"HOME": str(fs.folder)},
        check=True,
    )
    assert {line.split()[0] for line in (fs.folder / "urls").read_text().splitlines()} == set(catalogue)


def test_reader_imports_the_opml(fs, catalogue):
    reader = pytest.importorskip("reader")
    theirs = reader.make_reader(":memory:")
    theirs.import_feeds(io.BytesIO(fs("export --format opml").stdout.encode()))
    assert {feed.url for feed in theirs.get_feeds()} == set(catalogue)


@needs("soffice")
def test_libreoffice_shows_the_titles_as_text(fs, catalogue):
    fs("export -o f.csv")
    profile, commas_and_quotes = f"-env:UserInstallation=file://{fs.folder}/profile", "--infilter=CSV:44,34"
    command = ["soffice", profile, "--headless", commas_and_quotes, "--convert-to", "fods", "f.csv"]
    subprocess.run(command, cwd=fs.folder, check=True)
    sheet = ElementTree.parse(fs.folder / "f.fods")
    texts = {"".join(cell.itertext()).strip().removeprefix("'") for cell in sheet.iterfind(".//{*}table-cell")}
    assert set(catalogue.values()) <= texts
    assert not any("formula" in name for cell in sheet.iterfind(".//{*}table-cell") for name in cell.attrib)
