"""Each origin's robots.txt, shared between workers."""

from typing import NamedTuple

from feedspider.model.failures import Failure
from feedspider.store.connection import Store
from feedspider.store.queues import milliseconds

RULES_SECONDS = 86400


class Known(NamedTuple):
    rules: str | None = None
    failure: Failure | None = None  # WAITING while a redirect is being followed
    seconds_left: float = 0


class RobotsCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._rules, self._failures = store.prefix + "robots:", store.prefix + "robots-failure:"

    def get(self, origin: str) -> Known:
        keys = self._rules + origin, self._failures + origin
        rules, rules_left, failure, failure_left = self._store.batch(
            [(verb, key) for key in keys for verb in ("GET", "PTTL")]
        )
        if rules is not None:
            return Known(rules.decode(), None, rules_left / 1000)
        return Known(None, Failure(int(failure)), failure_left / 1000) if failure else Known()

    def put_rules(self, origins: list[str], rules: str) -> None:
        self._store.batch([("SET", self._rules + origin, rules, "EX", RULES_SECONDS) for origin in origins])

    def put_failure(self, origins: list[str], failure: Failure, seconds: float) -> None:
        life = milliseconds(seconds)
        self._store.batch([("SET", self._failures + origin, int(failure), "PX", life) for origin in origins])

    def forget_failure(self, origin: str) -> None:
        self._store.call("DEL", self._failures + origin)
