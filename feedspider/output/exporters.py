"""The project's formats for Scrapy's -o and -O."""

from typing import IO, Any, ClassVar

from scrapy.exporters import BaseItemExporter

from feedspider.model.groups import Groups
from feedspider.model.rows import FEED_FIELDS
from feedspider.output import formats


class _Exporter(BaseItemExporter):
    form: ClassVar[type[formats.Format]]

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file, self._form = file, self.form(list(self.fields_to_export or FEED_FIELDS), Groups().narrowest_first())

    def start_exporting(self) -> None:
        if not (self._file.seekable() and self._file.tell()):  # -o appends, and the header is there already
            self._file.write("".join(self._form.document([])).encode())

    def export_item(self, item: Any) -> None:
        self._file.write(self._form.line(item).encode())


class CsvExporter(_Exporter):
    form = formats.Csv


class TextExporter(_Exporter):
    form = formats.Text


class OpmlExporter(_Exporter):
    """Holds its lines until the end, since they go in folders."""

    form = formats.Opml

    def start_exporting(self) -> None:
        self._lines: list[tuple[str, str]] = []

    def export_item(self, item: Any) -> None:
        self._lines.append((self._form.folder(item), self._form.line(item)))

    def finish_exporting(self) -> None:
        self._file.write("".join(self._form.document(sorted(self._lines))).encode())
