"""Parse feeds without stalling the other requests."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.replies import Reply
from feedspider.read.feeds.parse import parse_feed

_INLINE_BYTES, _INLINE_TAGS = 300_000, 4000
_thread = ThreadPoolExecutor(1)  # one at a time, since a large feed takes many times its size in memory


async def parse(reply: Reply) -> ParsedFeed | Failure:
    if len(reply.body) < _INLINE_BYTES and reply.body.count(b"<") < _INLINE_TAGS:
        return parse_feed(reply.body, reply.url, reply.charset)
    return await asyncio.get_running_loop().run_in_executor(_thread, parse_feed, reply.body, reply.url, reply.charset)
