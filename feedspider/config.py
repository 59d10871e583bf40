"""This project's settings, checked once. `-s` wins over the environment, and that over the settings module."""

import json
import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Any, Self

from platformdirs import user_data_path

from feedspider import __version__
from feedspider.errors import WrongCall

_COMMAND_LINE_PRIORITY = 40  # Scrapy's
UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def count(value: object) -> int:
    if not re.fullmatch(r"[0-9]{1,12}", text := str(value).strip()) or not int(text):
        raise ValueError("a whole number above 0")
    return int(text)


def seconds(value: object) -> float:
    try:
        if 0 <= (number := float(str(value))) < math.inf:
            return number
    except ValueError:
        pass
    raise ValueError("a number of seconds")


def duration(value: object) -> int:
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smhdw])", str(value).strip().lower())
    if not match or (length := int(float(match[1]) * UNITS[match[2]])) < 1:
        raise ValueError("a length of time such as 30m, 6h or 7d")
    return length


def items(value: object) -> tuple[str, ...]:
    parts = value if isinstance(value, list | tuple) else str(value).split(",")
    return tuple(filter(None, (str(part).strip() for part in parts)))


def _bounds(value: object) -> tuple[int, int]:
    try:
        least, most = map(duration, items(value))
        if least <= most:
            return least, most
    except ValueError:
        pass
    raise ValueError("the shortest and the longest wait, such as 15m,6h")


def switch(value: object) -> bool:
    if (text := str(value).lower()) not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ValueError("true or false")
    return text in ("1", "true", "yes", "on")


def _networks(value: object) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(item, strict=False) for item in items(value))
    except ValueError:
        raise ValueError("address ranges such as 10.1.0.0/16") from None


def _servers(value: object) -> tuple[str, ...]:
    try:
        for item in items(value):
            with_port = re.fullmatch(r"(?:\[(.+)\]|([\d.]+)):\d{1,5}", item)
            ip_address(with_port[1] or with_port[2] if with_port else item)
    except ValueError:
        raise ValueError("addresses such as 10.0.0.2 or 10.0.0.2:5353") from None
    return items(value)


def _table(value: object) -> Mapping[str, Any]:
    try:
        return dict(json.loads(value) if isinstance(value, str) else value)  # type: ignore[arg-type]
    except (ValueError, TypeError):
        raise ValueError("a dict, or one in JSON") from None


def _matching(pattern: str, wanted: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not re.fullmatch(pattern, str(value)):
            raise ValueError(wanted)
        return str(value)

    return read


def checked(name: str, value: object, read: Callable[[object], Any]) -> Any:
    """`read(value)`, or an error that names the option."""
    try:
        return read(value)
    except ValueError as error:
        raise WrongCall(f"{name} must be {error}, not {value!r}") from None


def _setting(default: object, read: Callable[[object], object], name: str = "", otherwise: str = "") -> Any:
    """`otherwise` is a setting of Scrapy's that counts where this one is not given."""
    return field(default=default, metadata={"read": read, "name": name, "otherwise": otherwise, "in_environment": True})


def _scrapy_setting(default: object, read: Callable[[object], object], name: str) -> Any:
    """Other programs use such names in the environment, so it is not read from there."""
    return field(default=default, metadata={"read": read, "name": name, "otherwise": "", "in_environment": False})


@dataclass(frozen=True, repr=False)  # a repr would show the Redis password
class Config:
    """Each field is the setting FEEDSPIDER_<FIELD>, unless it names another."""

    redis_url: str = _setting("", str, "REDIS_URL")
    redis_host: str = _scrapy_setting("", str, "REDIS_HOST")
    redis_port: int = _scrapy_setting(6379, count, "REDIS_PORT")
    redis_db: str = _scrapy_setting("0", _matching(r"\d+", "a whole number"), "REDIS_DB")
    redis_params: Mapping[str, Any] | None = _scrapy_setting(None, _table, "REDIS_PARAMS")
    delay: float = _scrapy_setting(1.0, seconds, "DOWNLOAD_DELAY")
    own_user_agent: str = _scrapy_setting("", str, "USER_AGENT")
    data_dir: Path = _setting(user_data_path("feedspider"), lambda value: Path(str(value)).expanduser().absolute())
    embedded: bool = _setting(True, switch)
    linger: float = _setting(300.0, seconds)
    prefix: str = _setting("feedspider", _matching(r"[\w.-]+", "letters, digits, dots and dashes"))
    allowed_networks: tuple[IPv4Network | IPv6Network, ...] = _setting((), _networks)
    dns_servers: tuple[str, ...] = _setting((), _servers)
    contact: str = _setting("", _matching(r"[ -~]{1,200}", "one line of ASCII text"))
    blocklist: tuple[str, ...] = _setting((), items)
    batch: int = _setting(200, count, otherwise="CONCURRENT_REQUESTS")
    platform_lanes: int = _setting(8, count)
    address_concurrency: int = _setting(8, count)
    address_rate: int = _setting(8, count)
    hub_pages: int = _setting(2000, count)
    revisit: int = _setting(30 * 86400, duration)
    max_links: int = _setting(20_000_000, count)
    common_crawl_url: str = _setting("", _matching(r"https?://[^\s/@?#]+(?:/[^\s?#]*)?", "an http(s) address"))
    max_subdomains: int = _setting(1000, count)
    max_page_bytes: int = _setting(5_000_000, count)
    max_feed_bytes: int = _setting(50_000_000, count)
    timeout: float = _setting(120.0, seconds, otherwise="DOWNLOAD_TIMEOUT")
    lease_seconds: int = _setting(20, count)
    progress_seconds: int = _setting(10, count)
    tier_fast: tuple[int, int] = _setting((300, 1800), _bounds)
    tier_known: tuple[int, int] = _setting((900, 21600), _bounds)
    tier_extra: tuple[int, int] = _setting((1800, 86400), _bounds)
    check_links: bool = _setting(True, switch)
    stream_length: int = _setting(100_000, count)
    stream_bytes: int = _setting(200_000_000, count)
    archive_keep: int | None = _setting(None, duration)

    @classmethod
    def of(cls, module: Mapping[str, Any], explicit: Mapping[str, Any]) -> Self:
        """From the settings module's values, and those of the command line or the caller."""
        values = {}
        for own_name, each in zip(SETTING_NAMES, fields(cls), strict=True):
            environment = os.environ if each.metadata["in_environment"] else {}
            sources = [(own_name, source) for source in (explicit, environment, module)]
            sources += [(each.metadata["otherwise"], source) for source in (explicit, module)]
            for name, source in sources:
                if source.get(name) not in (None, ""):
                    values[each.name] = checked(name, source[name], each.metadata["read"])
                    break
        return cls(**values)

    @classmethod
    def from_settings(cls, settings: Any) -> Self:
        """From Scrapy's Settings."""
        given = {name: settings[name] for name in settings if settings.getpriority(name)}
        return cls.of(
            given, {name: given[name] for name in given if settings.getpriority(name) >= _COMMAND_LINE_PRIORITY}
        )

    @property
    def user_agent(self) -> str:
        contact = f"; +{self.contact}" if self.contact else ""
        return self.own_user_agent or f"feedspider/{__version__} (feed discovery and polling{contact})"

    def bounds(self, tier: str) -> tuple[int, int]:
        return {"fast": self.tier_fast, "known": self.tier_known}.get(tier, self.tier_extra)


SETTING_NAMES = [each.metadata["name"] or f"FEEDSPIDER_{each.name.upper()}" for each in fields(Config)]
