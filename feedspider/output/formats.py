"""Rows as OPML, CSV, JSON Lines or plain text."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

import msgspec

from feedspider.model.rows import Row
from feedspider.web.text import printable

FORMATS = ("opml", "csv", "json", "jsonl", "txt")

_FORMULA = frozenset("=+-@＝＋－＠")


class Format:
    def __init__(self, fields: Sequence[str], folders: Sequence[str] = ()) -> None:
        """`folders` are groups, in the order in which they are tried for a feed's one folder."""
        self.fields, self.folders = fields, folders

    def folder(self, row: Row) -> str:
        return ""

    def line(self, row: Row) -> str:
        raise NotImplementedError

    def document(self, lines: Iterable[tuple[str, str]]) -> Iterator[str]:
        """`lines` are each with their folder, and in order."""
        return (line for _, line in lines)


class Text(Format):
    def line(self, row: Row) -> str:
        if "url" in row:
            return row["url"] + "\n"
        return "\t".join(printable(row[name]) for name in ("site", "outcome", "detail")).rstrip() + "\n"


class JsonLines(Format):
    def line(self, row: Row) -> str:
        return msgspec.json.encode(row).decode() + "\n"


class Json(JsonLines):
    def document(self, lines: Iterable[tuple[str, str]]) -> Iterator[str]:
        yield "["
        for number, (_, line) in enumerate(lines):
            yield (",\n" if number else "\n") + line.rstrip()
        yield "\n]\n"


class Csv(Format):
    def line(self, row: Row) -> str:
        return ",".join([_cell(row.get(name)) for name in self.fields]) + "\r\n"

    def document(self, lines: Iterable[tuple[str, str]]) -> Iterator[str]:
        yield "\ufeff" + ",".join(self.fields) + "\r\n"  # without the mark, spreadsheets guess another encoding
        yield from super().document(lines)


def _cell(value: object) -> str:
    """Text is always quoted, since a spreadsheet may split at semicolons too, and is never a formula."""
    if type(value) is list:
        value = " ".join(map(str, value))
    if type(value) is not str:
        return "" if value is None else str(value).lower()
    if not value.isprintable():
        value = printable(value)
    return ("\"'" if value.lstrip()[:1] in _FORMULA else '"') + value.replace('"', '""') + '"' if value else ""


def _xml(text: str) -> str:
    return escape(printable(text))


class Opml(Format):
    def folder(self, row: Row) -> str:
        return next((name for name in self.folders if name in row["groups"]), "".join(row["groups"][:1]) or "other")

    def line(self, row: Row) -> str:
        title = _xml(row["title"] or row["url"])
        optional = {"htmlUrl": row["site_url"], "language": row["language"], "category": ",".join(row["groups"])}
        more = "".join([f' {name}="{_xml(value)}"' for name, value in optional.items() if value])
        return f'      <outline type="rss" text="{title}" title="{title}" xmlUrl="{_xml(row["url"])}"{more}/>\n'

    def document(self, lines: Iterable[tuple[str, str]]) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n'
        yield "  <head><title>feedspider</title></head>\n  <body>\n"
        current = None
        for folder, line in lines:
            if folder != current:
                yield ("    </outline>\n" if current else "") + f'    <outline text="{folder}" title="{folder}">\n'
                current = folder
            yield line
        yield ("    </outline>\n" if current else "") + "  </body>\n</opml>\n"


BY_NAME: dict[str, type[Format]] = {"opml": Opml, "csv": Csv, "json": Json, "jsonl": JsonLines, "txt": Text}
