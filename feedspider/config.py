"""This project's settings, checked once. `-s` wins over the environment, and that over the settings module."""

import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, Self

from platformdirs import user_data_path
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from feedspider import __version__
from feedspider.errors import WrongCall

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


def _switch(value: object) -> bool:
    if (text := str(value).lower()) not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ValueError("true or false")
    return text in ("1", "true", "yes", "on")


def _networks(value: object) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(item, strict=False) for item in items(value))
    except ValueError:
        raise ValueError("address ranges such as 10.1.0.0/16") from None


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


def _setting(default: object, read: Callable[[object], object], name: str = "") -> Any:
    return field(default=default, metadata={"read": read, "name": name})


@dataclass(frozen=True, repr=False)  # a repr would show the Redis password
class Config:
    """Each field is the setting FEEDSPIDER_<FIELD>, unless it names another."""

    redis_url: str = _setting("", str, "REDIS_URL")
    delay: float = _setting(1.0, seconds, "DOWNLOAD_DELAY")
    data_dir: Path = _setting(user_data_path("feedspider"), lambda value: Path(str(value)).expanduser().absolute())
    embedded: bool = _setting(True, _switch)
    linger: float = _setting(300.0, seconds)
    prefix: str = _setting("feedspider", _matching(r"[\w.-]+", "letters, digits, dots and dashes"))
    allowed_networks: tuple[IPv4Network | IPv6Network, ...] = _setting((), _networks)
    contact: str = _setting("", _matching(r"[ -~]{1,200}", "one line of ASCII text"))
    blocklist: tuple[str, ...] = _setting((), items)
    batch: int = _setting(200, count)
    platform_lanes: int = _setting(8, count)
    hub_pages: int = _setting(2000, count)
    max_links: int = _setting(20_000_000, count)
    max_subdomains: int = _setting(1000, count)
    max_page_bytes: int = _setting(5_000_000, count)
    max_feed_bytes: int = _setting(50_000_000, count)
    timeout: int = _setting(120, count)
    lease_seconds: int = _setting(20, count)
    progress_seconds: int = _setting(10, count)
    tier_fast: tuple[int, int] = _setting((300, 1800), _bounds)
    tier_known: tuple[int, int] = _setting((900, 21600), _bounds)
    tier_extra: tuple[int, int] = _setting((1800, 86400), _bounds)
    check_links: bool = _setting(True, _switch)
    stream_length: int = _setting(100_000, count)
    stream_bytes: int = _setting(200_000_000, count)

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        values = {}
        for name, each in zip(SETTING_NAMES, fields(cls), strict=True):
            value = settings.get(name)
            if name != "DOWNLOAD_DELAY" and (settings.getpriority(name) or 0) < SETTINGS_PRIORITIES["cmdline"]:
                value = os.environ.get(name) or value
            if value not in (None, ""):
                values[each.name] = checked(name, value, each.metadata["read"])
        return cls(**values)

    @property
    def user_agent(self) -> str:
        contact = f"; +{self.contact}" if self.contact else ""
        return f"feedspider/{__version__} (feed discovery and polling{contact})"

    def bounds(self, tier: str) -> tuple[int, int]:
        return {"fast": self.tier_fast, "known": self.tier_known}.get(tier, self.tier_extra)


SETTING_NAMES = [each.metadata["name"] or f"FEEDSPIDER_{each.name.upper()}" for each in fields(Config)]
