"""Tell a command's arguments apart: a file, standard input or an address."""

import sys
from pathlib import Path, PurePosixPath

from feedspider.errors import WrongCall
from feedspider.read.lists.rows import Row, address, without_password

# No site or feed ends in one of these.
_TABLE_SUFFIXES = frozenset(".txt .csv .tsv .tab .lst .list .jsonl .ndjson .xlsx .xlsm .xlsb .xls .ods".split())
# A feed's path may, but no host does.
_FEED_SUFFIXES = frozenset(".json .opml .xml .rss .atom".split())


def is_file(argument: str) -> bool:
    try:
        path = Path(argument).expanduser()
        return argument == "-" or (path.exists() and not path.is_dir())
    except (OSError, RuntimeError):
        return False


def file_bytes(argument: str, at_most: int) -> bytes:
    try:
        if argument == "-":
            return sys.stdin.buffer.read(at_most)
        with Path(argument).expanduser().open("rb") as file:
            return file.read(at_most)
    except OSError as error:
        raise WrongCall(f"{argument}: {error.strerror}") from None


def address_argument(argument: str) -> Row:
    """For an argument that names no existing file."""
    row = address(argument)
    if row and not (row.bare and _is_file_name(argument)):
        return row._replace(where=argument)
    shown = without_password(argument)
    hint = "; an address with a password cannot be used" if shown != argument else ""
    raise WrongCall(f"{shown}: no such file, and not an http(s) address{hint}")


def _is_file_name(argument: str) -> bool:
    """`sites.csv` has the form of a domain, too."""
    path = PurePosixPath(argument.partition("?")[0].lower())
    return path.suffix in _TABLE_SUFFIXES or (path.suffix in _FEED_SUFFIXES and len(path.parts) == 1)
