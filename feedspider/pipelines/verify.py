"""Verifies a candidate by parsing it."""

from dataclasses import replace
from typing import Any

from scrapy.exceptions import DropItem

from feedspider.engine.parsing import parse
from feedspider.engine.run import Component
from feedspider.model.answers import Failed
from feedspider.model.failures import Failure
from feedspider.pipelines.item import CandidateItem


class VerifyPipeline(Component):
    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, CandidateItem):
            return item
        parsed = await parse(item.reply)
        if isinstance(parsed, Failure):
            await self._crawler.spider.crawling.settle(item.turn, item.job, Failed(parsed))  # type: ignore[union-attr]
            raise DropItem(f"{item.reply.url}: {parsed}", log_level="DEBUG")
        return replace(item, parsed=parsed)
