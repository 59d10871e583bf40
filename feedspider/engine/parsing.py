"""Parse feeds without stalling the other requests."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.replies import Reply
from feedspider.read.feeds.parse import parse_feed
from feedspider.read.sniff import GZIP
from feedspider.read.substitutes.any import read_substitute

_INLINE_BYTES, _INLINE_TAGS = 300_000, 4000
_thread = ThreadPoolExecutor(1)  # one at a time, since a large feed takes many times its size in memory


async def parse(reply: Reply, as_page: bool = False) -> ParsedFeed | Failure:
    """With `as_page`, a sitemap or a list of articles will do."""
    read = partial(read_substitute, reply) if as_page else partial(parse_feed, reply.body, reply.url, reply.charset)
    if len(reply.body) < _INLINE_BYTES and reply.body.count(b"<") < _INLINE_TAGS and not reply.body.startswith(GZIP):
        return read()
    return await asyncio.get_running_loop().run_in_executor(_thread, read)
