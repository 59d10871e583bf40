"""The connection to Redis: the key prefix, the format version, the scripts, and errors that name their cause."""

import time
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha1
from importlib.resources import files
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import redis
from redis import exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry
from scrapy.settings import BaseSettings, Settings
from scrapy_redis.connection import get_redis_from_settings

from feedspider.config import Config
from feedspider.errors import FeedspiderError, StoreDown, StoreFull, WrongCall
from feedspider.store import embedded

FORMAT = 1
_LIBRARIES = {"lease": ("views",), "ack": ("links",), "seed": ("links",)}
_LOADING_SECONDS = 600

Command = Sequence[Any]


@cache
def _script(name: str) -> tuple[str, str]:
    parts = ("common", *_LIBRARIES.get(name, ()), name)
    # With this first line Redis refuses a script at once when it is out of memory, and never half-way.
    source = "#!lua\n" + "\n".join(files("feedspider.store.lua").joinpath(f"{part}.lua").read_text() for part in parts)
    return sha1(source.encode()).hexdigest(), source


class Store:
    """Every method raises StoreDown if Redis is unreachable or takes no writes."""

    def __init__(self, settings: BaseSettings) -> None:
        self.config = config = Config.from_settings(settings)
        self.prefix = config.prefix + ":"
        self.is_embedded = not (config.redis_url or settings.get("REDIS_HOST"))
        if self.is_embedded and not config.embedded:
            raise WrongCall("REDIS_URL is not set, and FEEDSPIDER_EMBEDDED is off")
        self.client = self._client(settings)
        self._connection: Any = None
        self._check_server()

    def _client(self, settings: BaseSettings) -> redis.Redis:
        # Scripts are not sent again behind our back, and a server that hangs is noticed soon.
        options: dict[str, Any] = {
            "socket_timeout": 10,
            "socket_connect_timeout": 3,
            "protocol": 2,
        }
        options |= settings.getdict("REDIS_PARAMS") | {"decode_responses": False, "retry": Retry(NoBackoff(), 0)}
        if self.is_embedded:
            path = embedded.ensure_running(self.config.data_dir, self.config.linger)
            self.where = f"the embedded Redis in {self.config.data_dir}"
            return redis.Redis(unix_socket_path=str(path), **options)
        chosen = {name: settings.get(name) for name in ("REDIS_HOST", "REDIS_PORT", "REDIS_DB")}
        try:
            # A password with / ? or # in it would be taken for the host and the port, and shown as such.
            parts = urlsplit(self.config.redis_url)
            if "@" in parts.path + parts.query + parts.fragment and parts.scheme != "unix":
                raise ValueError
            client = get_redis_from_settings(
                Settings(chosen | {"REDIS_URL": self.config.redis_url, "REDIS_PARAMS": options})
            )
        except (ValueError, TypeError):
            raise WrongCall(
                "REDIS_URL must look like redis://:PASSWORD@HOST:PORT/DB, rediss://... or unix:///PATH, "
                "with any special characters in the password percent-encoded"
            ) from None
        address = client.connection_pool.connection_kwargs
        self.where = (
            f"Redis at {address.get('path') or ':'.join(map(str, (address.get('host'), address.get('port', 6379))))}"
        )
        return client

    def _check_server(self) -> None:
        deadline = time.monotonic() + _LOADING_SECONDS
        while (info := self.info()).get("loading") == "1" and time.monotonic() < deadline:
            time.sleep(0.1)
        if int(info["redis_version"].partition(".")[0]) < 7:
            raise FeedspiderError(f"{self.where} is version {info['redis_version']}; 7.0 or later is needed")
        if info.get("maxmemory", "0") != "0" and info.get("maxmemory_policy", "").startswith("allkeys"):
            raise FeedspiderError(f"{self.where} would evict the catalogue; set its maxmemory-policy to noeviction")
        version = self.call("HGET", self.prefix + "meta", "format")
        if version is None:
            self.call("HSETNX", self.prefix + "meta", "format", FORMAT)
        elif int(version) > FORMAT:
            raise FeedspiderError(
                f"{self.where} has format {int(version)}, and this feedspider reads up to {FORMAT}: upgrade it"
            )

    def info(self) -> dict[str, str]:
        return dict(line.partition(":")[::2] for line in self.call("INFO").decode().splitlines())

    def call(self, *command: Any) -> Any:
        return self.batch([command])[0]

    def script(self, name: str, *arguments: Any) -> Command:
        return ("EVALSHA", _script(name)[0], 0, self.prefix, self.config.platform_lanes, *arguments)

    def run(self, name: str, *arguments: Any) -> Any:
        return self.call(*self.script(name, *arguments))

    def batch(self, commands: Sequence[Command]) -> list[Any]:
        """Send the commands in one round trip, and return the raw replies."""
        try:
            replies = self._exchange(commands)
            missing = [at for at, reply in enumerate(replies) if isinstance(reply, exceptions.NoScriptError)]
            if missing:
                self._exchange([("SCRIPT", "LOAD", _script(name)[1]) for name in _script_names()])
                for at, reply in zip(missing, self._exchange([commands[at] for at in missing]), strict=True):
                    replies[at] = reply
            for reply in replies:
                if isinstance(reply, Exception):
                    raise reply
        except exceptions.RedisError as error:
            raise self._explained(error) from None
        return replies

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        # redis-py's own command path costs several times what these commands cost in Redis.
        if self._connection is None:
            if self.is_embedded:
                embedded.ensure_running(self.config.data_dir, self.config.linger)
            self._connection = self.client.connection_pool.make_connection()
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
        if (
            isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError | exceptions.ReadOnlyError)
            or "BUSY" in text
        ):
            return StoreDown(f"cannot reach {self.where}: {text.rpartition(': ')[2].rstrip('.')}")
        return FeedspiderError(f"{self.where} refused a command: {text}")

    def scan(self, *command: Any, match: str = "", count: int = 1000) -> Iterator[list[bytes]]:
        """The pages of a SCAN, HSCAN, SSCAN or ZSCAN. An element may come twice."""
        cursor = None
        while cursor != b"0":
            cursor, page = self.call(*command, cursor or 0, *(("MATCH", match) if match else ()), "COUNT", count)
            if page:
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


def _script_names() -> list[str]:
    libraries = {"common", *(name for names in _LIBRARIES.values() for name in names)}
    found = (file.name for file in files("feedspider.store.lua").iterdir())
    return [name[:-4] for name in found if name.endswith(".lua") and name[:-4] not in libraries]


def pairs(flat: Sequence[bytes]) -> dict[str, str]:
    """A reply that alternates names and values."""
    return {flat[at].decode(): flat[at + 1].decode() for at in range(0, len(flat), 2)}


def chunks(things: Any, size: int) -> Iterator[list[Any]]:
    iterator = iter(things)
    while chunk := list(islice(iterator, size)):
        yield chunk
