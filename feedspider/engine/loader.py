"""Finds our spiders as well as those in SPIDER_MODULES."""

from typing import Self

from scrapy import spiderloader
from scrapy.settings import BaseSettings

_OURS = "feedspider.spiders"


class SpiderLoader(spiderloader.SpiderLoader):
    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        modules = list(dict.fromkeys([_OURS, *settings.getlist("SPIDER_MODULES")]))
        warn_only = settings.getbool("SPIDER_LOADER_WARN_ONLY")
        return cls(BaseSettings({"SPIDER_MODULES": modules, "SPIDER_LOADER_WARN_ONLY": warn_only}))
