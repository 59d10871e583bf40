"""A workbook's bytes to the text of its cells, within limits.

calamine sets memory aside for the whole rectangle around a sheet's cells before it tells their number, so a 5 kB file
with one far-off cell can take gigabytes. It therefore runs in a process of its own, which ends when it grows too large.
"""

import io
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
import zipfile

import msgspec
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum
from python_calamine import SheetVisibleEnum as Visibility

from feedspider.errors import WrongCall

MAX_UNPACKED_BYTES = 300_000_000
MAX_CELLS = 5_000_000  # empty ones too, from A1 to each sheet's last row and column
MAX_MEMORY_BYTES = 500_000_000
MAX_SECONDS = 60

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # .xls, and any encrypted Excel workbook
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_MAIN_PARTS = frozenset({"xl/workbook.xml", "xl/workbook.bin", "content.xml"})
_OUT_OF_MEMORY = 3  # an exit status
_ADVICE = "delete any stray cell far from the table, or save the table as CSV"
_TOO_MANY_CELLS = f"a workbook may span at most {MAX_CELLS:,} cells; {_ADVICE}"
_ENCRYPTED = "the workbook is encrypted; save it without a password"
_DAMAGED = "the workbook is damaged or cut short"


class SheetRow(msgspec.Struct, array_like=True):
    number: int
    cells: list[str]
    links: dict[int, str]  # hyperlinks' targets, by column


class Sheet(msgspec.Struct):
    name: str
    hidden: bool
    rows: list[SheetRow]  # those that are not empty


def may_be_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_sheets(data: bytes) -> list[Sheet]:
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}  # under Scrapyd, this package is in an egg
    try:
        done = subprocess.run(command, input=data, capture_output=True, env=environment, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise WrongCall(f"the workbook could not be read in {MAX_SECONDS} seconds; save the table as CSV") from None
    if done.returncode == _OUT_OF_MEMORY:
        raise WrongCall(f"the workbook needs more than {MAX_MEMORY_BYTES // 1_000_000} MB of memory; {_ADVICE}")
    if done.returncode == WrongCall.exit_status:
        raise WrongCall(done.stdout.decode())
    if done.returncode:  # calamine panics on some damage
        raise WrongCall(_DAMAGED)
    return msgspec.msgpack.decode(done.stdout, type=list[Sheet])


def _main() -> None:
    threading.Thread(target=_watch_memory, args=(_peak_memory() + MAX_MEMORY_BYTES,), daemon=True).start()
    try:
        sys.stdout.buffer.write(msgspec.msgpack.encode(_sheets_or_refusal(sys.stdin.buffer.read())))
    except WrongCall as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(error.exit_status)


def _peak_memory() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def _watch_memory(limit: int) -> None:
    """macOS does not enforce setrlimit's limits on memory."""
    while _peak_memory() < limit:
        time.sleep(0.01)
    os._exit(_OUT_OF_MEMORY)


def _sheets_or_refusal(data: bytes) -> list[Sheet]:
    try:
        return _sheets(data)
    except PasswordError:
        raise WrongCall(_ENCRYPTED) from None
    except zipfile.BadZipFile:
        raise WrongCall(_DAMAGED) from None
    except CalamineError as error:
        if "limit exceeded" in str(error).lower():
            raise WrongCall(_TOO_MANY_CELLS) from None
        raise WrongCall(f"the file is damaged, or is not a workbook ({' '.join(str(error).split())[:100]})") from None


def _zip_parts(data: bytes) -> set[str]:
    """The names in the archive, if it is a workbook that can be read."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts, names = archive.infolist(), set(archive.namelist())
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise WrongCall(f"a workbook may unpack to at most {MAX_UNPACKED_BYTES // 1_000_000} MB; split it")
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise WrongCall(_ENCRYPTED)
        other_document = "mimetype" in names and b"spreadsheet" not in archive.read("mimetype")
    if other_document or _MAIN_PARTS.isdisjoint(map(str.lower, names)):
        raise WrongCall("this is a ZIP archive or a document, not an Excel or OpenDocument workbook")
    return names


def _open(data: bytes) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        if not data.startswith(_COMPOUND_FILE):
            raise
    if _ENCRYPTED_STREAM in data:
        raise WrongCall(_ENCRYPTED)
    # calamine tells why it cannot read a file only when the file's name gives the format.
    with tempfile.NamedTemporaryFile(suffix=".xls") as file:
        file.write(data)
        file.flush()
        return CalamineWorkbook.from_path(file.name)


def _sheets(data: bytes) -> list[Sheet]:
    # calamine reads the hyperlinks of .xlsx only.
    has_links = data.startswith(_ZIP) and "xl/workbook.xml" in _zip_parts(data)
    workbook = _open(data)
    sheets, cells = [], 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False, load_hyperlinks=has_links)
        last_row, last_column = sheet.end or (0, 0)
        cells += (last_row + 1) * (last_column + 1)
        if cells > MAX_CELLS:
            raise WrongCall(_TOO_MANY_CELLS)
        sheets.append(Sheet(about.name, about.visible != Visibility.Visible, _rows(sheet, has_links)))
    return sheets


def _rows(sheet: CalamineSheet, has_links: bool) -> list[SheetRow]:
    rows = []
    for number, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        cells = [_text(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        rows.append(SheetRow(number, cells, {}))
    if has_links:
        _add_links(sheet, rows)
    return [row for row in rows if row.cells]


def _add_links(sheet: CalamineSheet, rows: list[SheetRow]) -> None:
    for link in sheet.hyperlinks:
        (top, column), (bottom, _) = link.range
        for row in rows[top : bottom + 1]:
            # Excel keeps a link when its cell's text is deleted.
            if link.target and column < len(row.cells) and row.cells[column]:
                row.links[column] = link.target


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


if __name__ == "__main__":
    _main()
