"""Leaves alone the sites whose owners have asked for that, also when their work is already queued."""

import logging
import time
from pathlib import Path
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from feedspider.config import Config
from feedspider.engine.turns import Declined
from feedspider.errors import WrongCall
from feedspider.model.failures import Failure
from feedspider.read.lists.arguments import is_file
from feedspider.read.lists.columns import Purpose
from feedspider.read.lists.reading import read_arguments
from feedspider.terminal import say
from feedspider.web.places import place_of
from feedspider.web.urls import absolute

logger = logging.getLogger(__name__)

_LOOK_AGAIN_SECONDS = 3600  # so that work goes on by itself if the site is taken off the list


class BlocklistMiddleware:
    def __init__(self, entries: tuple[str, ...]) -> None:
        self._entries, self._files = entries, [Path(entry).expanduser() for entry in entries if is_file(entry)]
        self._checked, self._versions = time.monotonic(), self._file_versions()
        self._sites = self._read()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (entries := Config.from_settings(crawler.settings).blocklist):
            raise NotConfigured
        return cls(entries)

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

    def process_request(self, request: Request) -> None:
        if self._files and time.monotonic() - self._checked > 1:
            self._refresh()
        if not (url := absolute(request.url)):
            return
        place = place_of(url)
        labels = place.host.split(".")
        if not self._sites.isdisjoint([place.site, *(".".join(labels[at:]) for at in range(len(labels)))]):
            raise Declined(Failure.BLOCKLISTED, _LOOK_AGAIN_SECONDS)
