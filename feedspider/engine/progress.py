"""Shows a run's progress on standard error, and tells the store that the worker is alive."""

import asyncio
import os
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing import parent_process
from typing import Protocol

from scrapy import signals
from scrapy.crawler import Crawler

from feedspider import terminal
from feedspider.engine.run import Component
from feedspider.errors import StoreDown
from feedspider.store.activity import Activity

_BEAT_SECONDS = 2


class Reporting(Protocol):
    """What this extension needs of a spider."""

    name: str

    def group_names(self) -> list[str]: ...
    def queue_length(self) -> int: ...
    def progress(self, queue: int, rate: float) -> str: ...
    def summary(self, reason: str, seconds: float) -> Iterator[str]: ...


class Progress(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._activity = Activity(self._run.store)
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._label = f"[{os.getpid()}] " if parent_process() else ""  # several share one standard error
        self._live = terminal.is_live() and not self._label
        self._quiet = not crawler.settings.getbool("LOG_ENABLED")
        self._beaten, self._requests, self._rate, self._queue = time.monotonic(), 0, 0.0, 0
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._close, signals.spider_closed)

    def _open(self, spider: Reporting) -> None:
        self._spider, self._started = spider, time.monotonic()
        self._task = asyncio.create_task(self._keep_showing())

    async def _keep_showing(self) -> None:
        await self._run.begun.wait()
        self._beat()
        printed, last_line = time.monotonic(), ""
        while True:
            await asyncio.sleep(0.5)
            now = time.monotonic()
            if now - self._beaten >= _BEAT_SECONDS:
                self._beat()
            state = "the network is down; waiting | " if self._run.network.down_since else ""
            line = state + self._spider.progress(self._queue, self._rate)
            if self._live and not self._quiet:
                terminal.show_live(line)
            elif not self._quiet and now - printed >= self._run.config.progress_seconds and line != last_line:
                terminal.say(f"{time.strftime('%H:%M:%S')} {self._label}{line}")
                printed, last_line = now, line

    def _beat(self) -> None:
        tally, now = self._run.tally, time.monotonic()
        requests = tally.totals["requests"] + tally.totals["other requests"]
        elapsed = max(now - self._beaten, 0.1)
        self._rate = (requests - self._requests) / elapsed
        self._beaten, self._requests = now, requests
        for name, number in tally.totals.items():
            self._crawler.stats.set_value(f"feedspider/{name.replace(' ', '_')}", number)
        if self._run.outage:
            return
        state = {"job": self._spider.name, "groups": self._spider.group_names(), "rate": round(self._rate, 1)}
        rates = {key: number / elapsed for key, number in tally.unsaved.items() if key[1].endswith("requests")}
        with suppress(StoreDown):
            self._activity.beat(self._name, state | {"requests": requests}, rates, tally.unsaved)
            tally.unsaved.clear()
            self._activity.note_answering(list(self._run.network.witnesses.values()))
            self._queue = self._spider.queue_length()

    def _close(self, reason: str) -> None:
        self._task.cancel()
        if not self._run.begun.is_set():
            return
        self._beat()
        terminal.show_live("")
        if not self._run.outage:
            with suppress(StoreDown):
                self._activity.leave(self._name)
                self._sum_up(reason)

    def _sum_up(self, reason: str) -> None:
        if not self._quiet and not self._run.error:
            for line in self._spider.summary(reason, time.monotonic() - self._started):
                terminal.say(self._label + line)
