"""Verifies a candidate by parsing it."""

from dataclasses import replace
from typing import Any

from scrapy.exceptions import DropItem

from feedspider.decide import substitutes
from feedspider.engine.parsing import parse
from feedspider.engine.run import Component
from feedspider.model.answers import Failed
from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.jobs import Verify
from feedspider.pipelines.item import CandidateItem


class VerifyPipeline(Component):
    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, CandidateItem):
            return item
        job = item.job
        parsed = await parse(item.reply, as_page=isinstance(job, Verify) and job.as_page)
        if isinstance(job, Verify) and isinstance(parsed, ParsedFeed):
            if outcome := substitutes.better_source_first(job, parsed):
                self._run.finish(item.turn, outcome)
                raise DropItem(f"{item.reply.url}: it has a better source", log_level="DEBUG")
            parsed = substitutes.as_the_page_calls_it(job, parsed)
        if isinstance(parsed, Failure):
            await self._crawler.spider.crawling.settle(item.turn, item.job, Failed(parsed))  # type: ignore[union-attr]
            raise DropItem(f"{item.reply.url}: {parsed}", log_level="DEBUG")
        return replace(item, parsed=parsed)
