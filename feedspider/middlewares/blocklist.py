"""Leaves alone the sites whose owners have asked for that, also when their work is already queued."""

import logging
import time
from pathlib import Path

from feedspider.engine.messages import LeasedRequest, LeasedResponse
from feedspider.engine.run import Component, Run
from feedspider.errors import WrongCall
from feedspider.output.terminal import say
from feedspider.read.lists.reading import Purpose, is_file, read_arguments
from feedspider.web.places import place_of
from feedspider.web.replies import Failure

logger = logging.getLogger(__name__)

_LOOK_AGAIN_SECONDS = 3600  # so that work goes on by itself if the site is taken off the list


class BlocklistMiddleware(Component):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        entries = run.config.blocklist
        self._entries, self._files = entries, [Path(entry).expanduser() for entry in entries if is_file(entry)]
        self._checked, self._versions = time.monotonic(), self._file_versions()
        self._sites = self._read()

    def _file_versions(self) -> list[object]:
        return [path.exists() and (path.stat().st_mtime_ns, path.stat().st_size) for path in self._files]

    def _read(self) -> set[str]:
        rows = read_arguments(self._entries, Purpose.SITES, say, may_be_empty=True)
        return {place_of(row.url).site for row in rows}

    def _refresh(self) -> None:
        self._checked = time.monotonic()
        if (versions := self._file_versions()) != self._versions:
            self._versions = versions
            try:
                self._sites = self._read()
            except WrongCall as error:
                logger.warning("The blocklist stays as it was: %s", error)

    def process_request(self, request: LeasedRequest) -> LeasedResponse | None:
        if self._files and time.monotonic() - self._checked > 1:
            self._refresh()
        if not self._sites:
            return None
        site = request.job.site
        labels = site.partition("/")[0].partition(":")[0].split(".")
        if self._sites.isdisjoint([site, *(".".join(labels[at:]) for at in range(len(labels)))]):
            return None
        return request.decline(Failure.BLOCKLISTED, _LOOK_AGAIN_SECONDS)
