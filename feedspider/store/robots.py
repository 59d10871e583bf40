"""Each origin's robots.txt, shared between workers."""

from typing import NamedTuple

from feedspider.store.connection import Store
from feedspider.web.replies import Failure

RULES_SECONDS = 86400
PENDING_SECONDS = 600


class Known(NamedTuple):
    rules: str | None = None
    failure: Failure | None = None  # WAITING while a redirect is being followed
    seconds_left: float = 0


class RobotsCache:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix = store, store.prefix + "robots:"

    def get(self, origin: str) -> Known:
        value, left = self._store.batch([("GET", self._prefix + origin), ("PTTL", self._prefix + origin)])
        if value is None:
            return Known()
        text = value.decode()
        return Known(None, Failure[text[1:]], left / 1000) if text[:1] == "!" else Known(text, None, left / 1000)

    def put(self, origins: list[str], outcome: str | Failure, seconds: float = RULES_SECONDS) -> None:
        value = f"!{outcome.name}" if isinstance(outcome, Failure) else outcome
        self._store.batch([("SET", self._prefix + origin, value, "PX", int(seconds * 1000) + 1) for origin in origins])

    def forget(self, origin: str) -> None:
        self._store.call("DEL", self._prefix + origin)
