"""Run a spider in this process, or in several that are kept alive."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from feedspider.config import checked, count, seconds
from feedspider.errors import FeedspiderError
from feedspider.output import terminal
from feedspider.output.logs import make_safe
from feedspider.spiders.base import FrontierSpider
from feedspider.web.replies import Failure

S = TypeVar("S", bound=FrontierSpider)


def run_spider(settings: Settings, spider_class: type[S], **arguments: Any) -> S:
    for name in (name for name in settings if name.startswith("CLOSESPIDER_")):
        checked(
            name,
            settings[name],
            seconds if name == "CLOSESPIDER_TIMEOUT" else lambda value: str(value) == "0" or count(value),
        )
    settings.set("SPIDER_MODULES", [], "cmdline")  # or Scrapy would import every spider
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider_class)
    crawler.signals.connect(make_safe, signals.spider_opened)  # Scrapy replaces its handler until then
    task = process.crawl(crawler, **arguments)
    process.start()
    if not task.cancelled() and (error := task.exception()):
        raise error
    spider = crawler.spider
    assert isinstance(spider, spider_class)
    if spider.run.error:
        raise spider.run.error
    if broken := spider.run.totals["set aside"]:
        raise FeedspiderError(
            f"{terminal.plural(broken, 'job')} set aside after the errors above; see `requeue --list`"
        )
    if spider.run.totals[f"error {Failure.DNS}"] and not spider.run.network.witnesses:
        raise FeedspiderError("no name could be resolved: the network is down or the names are wrong; nothing is lost")
    return spider


def _child(work: Callable[[], object], parent: int) -> None:
    os.setpgrp()  # Ctrl-C reaches it through the parent, and so only once

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os.kill(os.getpid(), signal.SIGTERM)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        work()
    except FeedspiderError as error:
        terminal.say(f"feedspider: {error}")
        sys.exit(error.exit_status)


def run_in_processes(work: Callable[[], object], processes: str | None, ends: bool) -> int:
    """Run `work` here; or in so many child processes, with another started for each that dies. Returns the exit status.

    If the work `ends`, a child that reports a failure is not replaced.
    """
    if processes is None:
        work()
        return 0
    number = checked("--processes", processes, count)
    stopping, status = False, 0
    children: dict[int, BaseProcess] = {}

    def start() -> None:
        child = multiprocessing.get_context("fork").Process(target=_child, args=(work, os.getpid()))
        child.start()
        children[child.sentinel] = child

    def stop(_number: int, _frame: object) -> None:
        nonlocal stopping
        stopping = True
        for child in children.values():
            child.terminate()

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    for _ in range(number):
        start()
    while children:
        for sentinel in wait(list(children)):
            assert isinstance(sentinel, int)
            (child := children.pop(sentinel)).join()
            code = child.exitcode or 0
            if stopping or code == 2 or (ends and code >= 0):
                status = max(status, code)
                continue
            terminal.say(f"Process {child.pid} ended with status {code}; starting another")
            time.sleep(1)
            if not stopping:
                start()
    return status
