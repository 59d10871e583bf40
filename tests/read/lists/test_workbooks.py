import csv
import io
import shutil
import struct
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from feedspider.errors import WrongCall
from feedspider.read.lists.reading import Purpose, read_arguments, read_list

TABLE = [
    ["Agencies of 2027"],
    [],
    ["No", "Name", "Website"],
    [1, "Försvaret, Åre", "a.gov"],
    [],
    ["# closed", "Old", "old.gov"],
    [2.5, 1177, " https://b.org/x?session_id=3 "],
]
NAMED = [("https://a.gov/", "Försvaret, Åre"), ("https://b.org/x?session_id=3", "1177")]
COVER = [["List of websites"], ["Compiled", 2027], ["Source", "https://statistics.example.org/"]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


def read(data, column="", purpose=Purpose.SITES):
    warnings = []
    return [(row.url, row.name) for row in read_list(data, "f", purpose, warnings.append, column)], warnings


@pytest.fixture(scope="module", params=["xlsx", "xls", "ods"])
def files(request, tmp_path_factory):
    """A good workbook and one with a far-off cell, as LibreOffice saves them."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("workbooks")
    workbook(Cover=COVER, Empty=[], Sites=TABLE).save(folder / "good.xlsx")
    far = workbook(Sites=TABLE)
    far["Sites"]["IV65536"] = "x"
    far.save(folder / "far.xlsx")
    command = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--headless", "--convert-to"]
    subprocess.run([*command, request.param, "--outdir", "out", "good.xlsx", "far.xlsx"], cwd=folder, check=True)
    return {path.stem: path.read_bytes() for path in (folder / "out").iterdir()}


def test_a_workbook_reads_as_its_csv_does():
    text = io.StringIO()
    csv.writer(text).writerows(TABLE)
    assert read(saved(workbook(Sites=TABLE))) == read(text.getvalue().encode()) == (NAMED, [])


def test_a_cover_is_passed_over(files):
    assert read(files["good"]) == (NAMED, ["f: sheet 'Cover' looks like notes, not a list; skipped"])


def test_a_far_off_cell_is_refused(files):
    with pytest.raises(WrongCall, match="stray cell"):
        read(files["far"])


def test_a_workbook_that_is_cut_short_gets_one_line(files):
    with pytest.raises(WrongCall, match=r"^f: .*damaged.*$"):
        read(files["good"][:2000])


@pytest.mark.parametrize("cell", ["XFD1048576", "CA1000000", "Z200000"])
def test_a_cell_at_any_great_distance_is_refused(cell):
    book = workbook(Sites=TABLE)
    book["Sites"][cell] = "x"
    with pytest.raises(WrongCall, match="stray cell"):
        read(saved(book))


def test_a_binary_workbook():
    def record(kind, data=b""):
        return (bytes([kind]) if kind < 128 else bytes([kind, 1])) + bytes([len(data)]) + data

    def string(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(0x81) + record(0x94, struct.pack("<4I", 0, 1, 0, 1)) + record(0x91)
    for number, row in enumerate([["Name", "URL"], ["Åre", "a.gov"]]):
        sheet += record(0, struct.pack("<I", number) + bytes(13))
        sheet += b"".join(record(6, struct.pack("<2I", at, 0) + string(cell)) for at, cell in enumerate(row))
    listed = record(0x9C, struct.pack("<2I", 0, 1) + string("rId1") + string("Sites"))
    relation = '<Relationships><Relationship Id="{}" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    parts = {
        "_rels/.rels": relation.format("rId1", kinds + "officeDocument", "xl/workbook.bin"),
        "xl/workbook.bin": record(0x83) + listed + record(0x90) + record(0x9D) + record(0x84),
        "xl/_rels/workbook.bin.rels": relation.format("rId1", kinds + "worksheet", "worksheets/sheet1.bin"),
        "xl/worksheets/sheet1.bin": sheet + record(0x92) + record(0x82),
    }
    assert read(zipped(parts)) == ([("https://a.gov/", "Åre")], [])


def test_every_visible_list_is_read_and_a_bad_row_names_its_place():
    book = workbook(
        North=[["a.gov"], ["b.gov"]],
        South=[[], [None, "Name", "URL"], [None, "C", "soon"], [None, "D", "d.gov"]],
        Old=[["e.gov"]],
    )
    book["Old"].sheet_state = "hidden"
    assert read(saved(book)) == (
        [("https://a.gov/", ""), ("https://b.gov/", ""), ("https://d.gov/", "D")],
        ["f: sheet 'Old' is hidden; skipped", "f, sheet 'South', row 3: 'soon' is not an address; skipped"],
    )


def test_a_chosen_column_chooses_the_sheets():
    data = saved(workbook(Sites=TABLE, Feeds=[["Feed"], ["a.gov/rss"]]))
    assert read(data, "feed", Purpose.FEEDS)[0] == [("https://a.gov/rss", "")]
    with pytest.raises(WrongCall, match="no column 'rss'"):
        read(data, "rss")


@pytest.mark.parametrize(
    ("rows", "links", "column"),
    [
        ([["Name", "Website"], ["A", "Visit"], ["B", "b.gov"]], {"B2": "https://a.gov", "B3": "https://old.gov"}, ""),
        ([["Name", "Link"], ["A", "Visit"], ["B", "Visit"]], {"B2": "https://a.gov", "B3": "https://b.gov"}, "link"),
        ([["Name", "Town"], ["A", "X"], ["B", "Y"]], {"A2": "https://a.gov", "A3": "https://b.gov"}, ""),
        ([["Name", "URL"], ["A", "a.gov"], ["B", "b.gov"]], {"A2": "https://c.org/a", "A3": "https://c.org/b"}, ""),
        ([["Title"], ["Name", "URL"], ["A", "a.gov"], ["B", "b.gov"]], {"A1": "https://c.org/"}, ""),
    ],
)
def test_hyperlinks(rows, links, column):
    book = workbook(Sites=rows)
    for cell, target in links.items():
        book["Sites"][cell].hyperlink = target
    assert read(saved(book), column) == ([("https://a.gov/", "A"), ("https://b.gov/", "B")], [])


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved(workbook(Sites=TABLE)))))
    assert [(row.url, row.name) for row in read_arguments(["-"], Purpose.SITES, print)] == NAMED


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "not a workbook"),
        (zipped({"word/document.xml": "<a/>"}), "not an Excel or OpenDocument workbook"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": ""}), "not an Excel"),
        (zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "encrypted"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ],
    ids=["cut", "compound", "docx", "odt", "encrypted ods", "encrypted xlsx"],
)
def test_an_unreadable_workbook_gets_one_line(data, cause):
    with pytest.raises(WrongCall, match=rf"^f: .*{cause}.*$"):
        read(data)


def test_a_workbook_that_unpacks_to_too_much_is_refused_by_its_directory():
    data = bytearray(zipped({"xl/workbook.xml": "<a/>"}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 400_000_000)
    with pytest.raises(WrongCall, match="at most 300 MB"):
        read(bytes(data))
