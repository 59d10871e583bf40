"""Shows a run's progress on standard error, and tells the store that the worker is alive."""

import asyncio
import os
import socket
import sys
import time
from contextlib import suppress
from multiprocessing import parent_process
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from feedspider.engine.run import run_of
from feedspider.errors import StoreDown
from feedspider.output import terminal
from feedspider.spiders.base import FrontierSpider
from feedspider.store.activity import Activity

_BEAT_SECONDS = 2


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self._run = run_of(crawler)
        self._activity = Activity(self._run.store)
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._label = f"[{os.getpid()}] " if parent_process() else ""  # several share one standard error
        self._live = sys.stderr.isatty() and not self._label
        self._quiet = not crawler.settings.getbool("LOG_ENABLED")
        self._beaten, self._requests, self._rate, self._queue = time.monotonic(), 0, 0.0, 0
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _open(self, spider: FrontierSpider) -> None:
        self._spider, self._started = spider, time.monotonic()
        self._beat()
        self._task = asyncio.create_task(self._keep_showing())

    async def _keep_showing(self) -> None:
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
        run, now = self._run, time.monotonic()
        requests = run.totals["requests"] + run.totals["other requests"]
        elapsed = max(now - self._beaten, 0.1)
        self._rate = (requests - self._requests) / elapsed
        self._beaten, self._requests = now, requests
        if run.outage:
            return
        state = {"job": self._spider.name, "groups": self._spider.group_names(), "rate": round(self._rate, 1)}
        rates = {name: number / elapsed for name, number in run.unsaved.items() if name.endswith(" requests")}
        with suppress(StoreDown):
            self._activity.beat(
                self._name,
                state | {"requests": requests, "rates": rates},
                run.unsaved,
                [*run.network.witnesses.values()],
            )
            run.unsaved.clear()
            self._queue = self._spider.queue_length(self._activity)

    def _close(self, reason: str) -> None:
        self._task.cancel()
        self._beat()
        terminal.show_live("")
        if not self._run.outage:
            with suppress(StoreDown):
                self._activity.leave(self._name)
                if not self._quiet and not self._run.error:
                    for line in self._spider.summary(reason, time.monotonic() - self._started):
                        terminal.say(self._label + line)
