"""The connection to Redis: the key prefix, batches, scripts, and errors that name their cause."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar
from urllib.parse import urlsplit

import redis
from redis import exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry

from feedspider.config import Config
from feedspider.errors import FeedspiderError, StoreDown, StoreFull, WrongCall
from feedspider.store import embedded
from feedspider.store.scripts import OPERATIONS, script

if TYPE_CHECKING:
    from feedspider.store.groups import GroupTable

Command = Sequence[Any]
T = TypeVar("T")

# By their words, since redis-py drops some codes, and a script or an EXEC wraps them in an error of its own.
_FAILOVER_CAUSES = {
    r"\bNOREPLICAS\b": "it has too few replicas (NOREPLICAS)",
    r"Link with (MASTER|PRIMARY) is down": "it is a replica that has lost its primary (MASTERDOWN)",
    r"read[ -]?only replica": "it is a replica (READONLY)",
}


class NotAllowed(FeedspiderError):
    """The server's ACL bars the command or the key, or the server has no such command."""


class StoreLoading(StoreDown):
    """The server is still reading its files."""


def _client(config: Config) -> redis.Redis:
    # Scripts are not sent again behind our back, and a server that hangs is noticed soon.
    options: dict[str, Any] = {"socket_timeout": 10, "socket_connect_timeout": 3, "protocol": 2}
    options |= dict(config.redis_params or {}) | {"decode_responses": False, "retry": Retry(NoBackoff(), 0)}
    if not config.redis_url and not config.redis_host:
        return redis.Redis(unix_socket_path=str(embedded.ensure_running(config.data_dir, config.linger)), **options)
    options.setdefault("db", int(config.redis_db))
    try:
        if not config.redis_url:
            return redis.Redis(config.redis_host, config.redis_port, **options)
        # A password with / ? or # in it would be taken for the host and the port, and shown as such.
        parts = urlsplit(config.redis_url)
        if "@" in parts.path + parts.query + parts.fragment and parts.scheme != "unix":
            raise ValueError
        return redis.Redis.from_url(config.redis_url, **options)
    except (ValueError, TypeError):
        raise WrongCall(
            "REDIS_URL must look like redis://:PASSWORD@HOST:PORT/DB, rediss://... or unix:///PATH, "
            "with any special characters in the password percent-encoded"
        ) from None


class Store:
    """`open_store` makes one. Every method raises StoreDown if Redis is unreachable or takes no writes."""

    groups: "GroupTable"

    def __init__(self, config: Config) -> None:
        self.config, self.prefix = config, config.prefix + ":"
        self.is_embedded = not (config.redis_url or config.redis_host)
        if self.is_embedded and not config.embedded:
            raise WrongCall("REDIS_URL is not set, and FEEDSPIDER_EMBEDDED is off")
        self._client = _client(config)
        self._connection: Any = None

    @property
    def where(self) -> str:
        if self.is_embedded:
            return f"the embedded Redis in {self.config.data_dir}"
        address = self._client.connection_pool.connection_kwargs
        return "Redis at " + (address.get("path") or f"{address.get('host')}:{address.get('port', 6379)}")

    def info(self) -> dict[str, str]:
        """Where INFO is barred, only the version, or nothing."""
        with suppress(NotAllowed):
            return dict(line.partition(":")[::2] for line in self.call("INFO").decode().splitlines())
        with suppress(NotAllowed):
            greeting = self.call("HELLO")
            return {"redis_version": greeting[greeting.index(b"version") + 1].decode()}
        return {}

    @contextmanager
    def raw_reply(self, *command: Any) -> Iterator[BinaryIO]:
        """On a connection of its own, for a reply that is too large to hold in memory."""
        connection: Any = self._client.connection_pool.make_connection()
        try:
            connection.send_command(*command)
            with connection._sock.makefile("rb") as reply:
                yield reply
        except exceptions.RedisError as error:
            raise self._explained(error) from None
        finally:
            connection.disconnect()

    def call(self, *command: Any) -> Any:
        return self.batch([command])[0]

    def script(self, name: str, *arguments: Any) -> Command:
        return ("EVALSHA", script(name).digest, 0, self.prefix, self.config.platform_lanes, *arguments)

    def run(self, name: str, *arguments: Any) -> Any:
        return self.call(*self.script(name, *arguments))

    def batch(self, commands: Sequence[Command]) -> list[Any]:
        """Send the commands in one round trip, and return the raw replies."""
        if not commands:
            return []
        try:
            replies = self._exchange(commands)
            missing = [at for at, reply in enumerate(replies) if isinstance(reply, exceptions.NoScriptError)]
            if missing:
                self._exchange([("SCRIPT", "LOAD", script(name).source) for name in OPERATIONS])
                for at, reply in zip(missing, self._exchange([commands[at] for at in missing]), strict=True):
                    replies[at] = reply
            for reply in replies:
                if isinstance(reply, Exception):
                    raise reply
        except exceptions.RedisError as error:
            raise self._explained(error) from None
        return replies

    def atomically(self, commands: Sequence[Command], provided: tuple[str, bytes] | None = None) -> bool:
        """Run all the commands or none. `provided` is a key and the value that it must have."""
        if provided and self.batch([("WATCH", provided[0]), ("GET", provided[0])])[1] != provided[1]:
            self.call("UNWATCH")
            return False
        replies = self.batch([("MULTI",), *commands, ("EXEC",)])[-1]
        for reply in replies or ():
            if isinstance(reply, exceptions.RedisError):
                raise self._explained(reply)
        return replies is not None

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        # redis-py's own command path costs several times what these commands cost in Redis.
        if self._connection is None:
            if self.is_embedded:
                embedded.ensure_running(self.config.data_dir, self.config.linger)
            self._connection = self._client.connection_pool.make_connection()
        connection, replies = self._connection, []
        try:
            connection.send_packed_command(connection.pack_commands(commands), check_health=False)
            for _ in commands:
                try:
                    replies.append(connection.read_response())
                except exceptions.ResponseError as error:
                    replies.append(error)
        except BaseException:
            self.close()
            raise
        return replies

    def _explained(self, error: exceptions.RedisError) -> FeedspiderError:
        text = str(error)
        if isinstance(error, exceptions.AuthenticationError):
            return FeedspiderError(f"{self.where} refused the user name or the password in REDIS_URL")
        if isinstance(error, exceptions.OutOfMemoryError):
            return StoreFull(f"{self.where} is out of memory: raise its maxmemory; what is stored is safe")
        if "MISCONF" in text:
            return StoreFull(f"{self.where} cannot write to its disk, which may be full; what is stored is safe")
        if cause := next((cause for words, cause in _FAILOVER_CAUSES.items() if re.search(words, text)), None):
            self.close()  # after a failover the same address leads to the new primary, but this connection does not
            return StoreDown(f"{self.where} takes no writes: {cause}")
        if isinstance(error, exceptions.BusyLoadingError):
            return StoreLoading(f"{self.where} is still loading its data")
        if isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError) or "BUSY" in text:
            return StoreDown(f"cannot reach {self.where}: {text.rpartition(': ')[2].rstrip('.')}")
        is_barred = isinstance(error, exceptions.NoPermissionError) or text.startswith("unknown command")
        return (NotAllowed if is_barred else FeedspiderError)(f"{self.where} refused a command: {text}")

    def scan(
        self, *command: Any, match: str = "", count: int = 1000, with_empty_pages: bool = False
    ) -> Iterator[list[bytes]]:
        """The pages of a SCAN, HSCAN, SSCAN or ZSCAN. An element may come twice."""
        cursor = None
        while cursor != b"0":
            cursor, page = self.call(*command, cursor or 0, *(("MATCH", match) if match else ()), "COUNT", count)
            if page or with_empty_pages:
                yield page

    def delete_matching(self, pattern: str) -> None:
        for keys in self.scan("SCAN", match=self.prefix + pattern, count=5000):
            self.call("UNLINK", *keys)

    def now(self) -> float:
        seconds, microseconds = self.call("TIME")
        return int(seconds) + int(microseconds) / 1e6

    def close(self) -> None:
        if self._connection is not None:
            self._connection.disconnect()
            self._connection = None


def pairs(flat: Sequence[bytes]) -> dict[str, str]:
    """A reply that alternates names and values."""
    return {flat[at].decode(): flat[at + 1].decode() for at in range(0, len(flat), 2)}


def chunks(things: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(things)
    while chunk := list(islice(iterator, size)):
        yield chunk
