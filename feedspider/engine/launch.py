"""Run a spider in this process."""

from typing import Any, TypeVar

from scrapy import Spider, signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from feedspider.config import checked, count, seconds
from feedspider.engine.run import Run
from feedspider.engine.stack import FIXED
from feedspider.errors import FeedspiderError
from feedspider.model.failures import Failure
from feedspider.output.logs import make_safe
from feedspider.terminal import plural, say

S = TypeVar("S", bound=Spider)


def run_spider(settings: Settings, spider_class: type[S], **arguments: Any) -> S:
    """Raises FeedspiderError if it fails."""
    _check_limits(settings)
    if hasattr(spider_class, "prepare"):
        _tell_what_is_overruled(settings)
    settings.set("SPIDER_LOADER_CLASS", "scrapy.spiderloader.DummySpiderLoader", "cmdline")  # or all would be imported
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider_class)
    crawler.signals.connect(_opened, signals.spider_opened)
    task = process.crawl(crawler, **arguments)
    process.start()
    if not task.cancelled() and (error := task.exception()):
        raise error
    spider = crawler.spider
    assert isinstance(spider, spider_class)
    if isinstance(run := getattr(spider, "run", None), Run):
        _raise_if_failed(run)
    return spider


def _check_limits(settings: Settings) -> None:
    for name in settings:
        if name.startswith("CLOSESPIDER_") and str(settings[name]) != "0":
            checked(name, settings[name], seconds if name == "CLOSESPIDER_TIMEOUT" else count)


def _tell_what_is_overruled(settings: Settings) -> None:
    for name in FIXED:
        if settings.getpriority(name):
            say(f"{name} has no effect here: the frontier needs its own")


def _opened(spider: Spider) -> None:
    make_safe()  # Scrapy replaces its handler until now
    if isinstance(run := getattr(spider, "run", None), Run):
        run.error_is_shown = True


def _raise_if_failed(run: Run) -> None:
    totals = run.tally.totals
    if run.error:
        raise run.error
    if totals["set aside"]:
        raise FeedspiderError(
            f"{plural(totals['set aside'], 'job')} set aside after the errors above; see `requeue --list`"
        )
    if totals[f"error {Failure.DNS}"] and not run.network.witnesses:
        raise FeedspiderError("no name could be resolved: the network is down or the names are wrong; nothing is lost")
