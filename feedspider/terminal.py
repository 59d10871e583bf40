"""Writing to the terminal. Whatever came from the web loses its control characters here."""

import shutil
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from feedspider.web.text import printable

_live_line_shown = False


def program() -> str:
    """The command that the user typed, for use in hints."""
    return "scrapy" if Path(sys.argv[0]).name == "scrapy" else "feedspider"


def is_live() -> bool:
    """Whether a line on standard error can be replaced."""
    return sys.stderr.isatty()


def show_live(line: str) -> None:
    """Replace the line at the bottom of the terminal; an empty one takes it away."""
    global _live_line_shown
    if line or _live_line_shown:
        line, room = printable(line), shutil.get_terminal_size().columns - 1
        line = line[:room]
        while _width(line) > room:
            line = line[:-1]
        sys.stderr.write("\r\x1b[K" + line)
        sys.stderr.flush()
    _live_line_shown = bool(line)


def say(line: str) -> None:
    """To standard error."""
    show_live("")
    print(printable(line), file=sys.stderr, flush=True)


def result(line: str = "") -> None:
    """To standard output."""
    show_live("")
    print(printable(line), flush=True)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is set to the left, and the others to the right."""
    lines = [list(headings), *([f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        result("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())


def plural(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def span(seconds: float) -> str:
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


def share(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def ending(reason: str, seconds: float) -> str:
    return f"{'Finished' if reason == 'finished' else 'Stopped'} after {span(seconds)}"
