"""Files and byte ranges from a service that states a pace: one request at a time, with waits when it throttles."""

import asyncio
import re
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from feedspider.config import Config
from feedspider.errors import FeedspiderError
from feedspider.model.failures import NO_CONNECTION, Failure
from feedspider.model.replies import Reply
from feedspider.net.curl import Curl

TRIES = 12
LONGEST_WAIT = 60
LONGEST_RETRY_AFTER = 900  # if more is asked for, the user is better told
_TRIES_WITH_NO_ANSWER = 5
_REDIRECTS = 3
_THROTTLING = frozenset({403, 429, 500, 502, 503, 504})
_HEADERS = {"Accept": "*/*", "Accept-Encoding": "identity"}  # offsets count the bytes as they are stored


class NotThere(FeedspiderError):
    """The service has no such file, or no such range of it."""


class Part(NamedTuple):
    body: bytes
    file_size: int


def wait_after(reply: Reply, tries: int) -> float | None:
    """Seconds until the next try, or None if there is to be none."""
    most = TRIES if reply.status in _THROTTLING else _TRIES_WITH_NO_ANSWER if reply.failure in NO_CONNECTION else 0
    if tries >= most or reply.wait > LONGEST_RETRY_AFTER:
        return None
    return max(min(2.0 ** (tries - 1), LONGEST_WAIT), reply.wait)


class Ranges:
    def __init__(self, config: Config, pace: float, warn: Callable[[str], None]) -> None:
        """`pace` is the seconds from one answer to the next request."""
        self.downloaded = 0
        self._pace, self._warn, self._next_at = pace, warn, 0.0
        self._runner = asyncio.Runner()
        self._curl = self._runner.run(_new_client(config))

    def whole(self, url: str, at_most: int) -> bytes:
        return self._get(url, _HEADERS, at_most).body

    def part(self, url: str, offset: int, length: int) -> Part:
        """It is shorter only where the file ends."""
        reply = self._get(url, _HEADERS | {"Range": f"bytes={offset}-{offset + length - 1}"}, length)
        stated = re.fullmatch(r"bytes (\d{1,15})-\d+/(\d{1,15})", reply.headers.get("content-range", ""))
        if reply.status != 206 or not stated:
            raise FeedspiderError(f"{url}: the server does not serve byte ranges")
        if int(stated[1]) != offset or len(reply.body) != min(length, int(stated[2]) - offset):
            raise FeedspiderError(f"{url}: the server sent other bytes than were asked for")
        return Part(reply.body, int(stated[2]))

    def _get(self, url: str, headers: Mapping[str, str], at_most: int) -> Reply:
        tries = 1
        while (reply := self._follow(url, headers, at_most)).failure:
            cause = f"{url}: {reply.failure}" + (f" (HTTP {reply.status})" if reply.status else "")
            if (wait := wait_after(reply, tries)) is None:
                raise (NotThere if reply.status in (404, 410, 416) else FeedspiderError)(cause)
            self._warn(f"{cause}; trying again in {wait:.0f} s")
            self._next_at, tries = time.monotonic() + wait, tries + 1
        return reply

    def _follow(self, url: str, headers: Mapping[str, str], at_most: int) -> Reply:
        for _ in range(1 + _REDIRECTS):
            time.sleep(max(self._next_at - time.monotonic(), 0))
            reply = self._runner.run(self._curl.fetch(url, headers=headers, cut=at_most))
            self._next_at = time.monotonic() + self._pace
            self.downloaded += len(reply.body)
            if not (url := reply.location):
                return reply
        return Reply(url, failure=Failure.REDIRECTS)

    def close(self) -> None:
        self._runner.run(self._curl.close())
        self._runner.close()


async def _new_client(config: Config) -> Curl:
    """It binds itself to the running loop."""
    return Curl(config)
