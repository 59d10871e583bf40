"""A cookie jar that lasts for one chain of redirects. It is a small value, since it travels inside a queued job."""

import re
import time
from collections.abc import Iterable
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urlsplit

from msgspec import Struct

from feedspider.web.places import is_public_suffix
from feedspider.web.urls import host_of

MAX_COOKIES = 20
MAX_COOKIE_SIZE = 4096
MAX_JAR_SIZE = 8000  # servers refuse a longer header

_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_IP_ADDRESS = re.compile(r"[\d.]+|\[.*\]")
_SECONDS = re.compile(r"-?[0-9]+")


class Cookie(Struct, frozen=True, array_like=True):
    name: str
    value: str
    domain: str
    path: str
    subdomains: bool = False
    secure: bool = False


Jar = tuple[Cookie, ...]  # the oldest first


def remembered(jar: Jar, url: str, set_cookie_lines: Iterable[str], now: float | None = None) -> Jar:
    """The jar after an answer from `url`. A chain is brief, so an expiry matters only if it has already passed."""
    for line in set_cookie_lines:
        name, value, attributes = _parse(line)
        cookie = _cookie(name, value, attributes, url)
        if cookie is None or not _may_set(cookie, url, jar):
            continue
        jar = tuple(each for each in jar if _key(each) != _key(cookie))
        if not _has_expired(attributes, time.time() if now is None else now):
            jar = _bounded((*jar, cookie))
    return jar


def header_for(jar: Jar, url: str) -> str:
    """The value of the Cookie header, or "" if there is none to send."""
    due = [cookie for cookie in jar if _goes_to(cookie, url)]
    due.sort(key=lambda cookie: len(cookie.path), reverse=True)
    return "; ".join(f"{cookie.name}={cookie.value}" for cookie in due)


def _parse(line: str) -> tuple[str, str, dict[str, str]]:
    """As in RFC 6265. http.cookies would take an unknown attribute for a cookie, and drop a value with a space."""
    pair, *rest = line.split(";")
    name, equals, value = pair.partition("=")
    attributes = {}
    for attribute in rest:
        key, _, setting = attribute.partition("=")
        attributes[key.strip().lower()] = setting.strip()
    return name.strip(" \t") if equals else "", value.strip(" \t"), attributes


def _cookie(name: str, value: str, attributes: dict[str, str], url: str) -> Cookie | None:
    host = host_of(url)
    domain = attributes.get("domain", "").lower().removeprefix(".")
    if domain and not _may_share(host, domain):
        if domain != host:
            return None
        domain = ""
    path = attributes.get("path", "")
    if not path.startswith("/"):
        path = urlsplit(url).path.rpartition("/")[0] or "/"
    cookie = Cookie(name, value, domain or host, path, subdomains=bool(domain), secure="secure" in attributes)
    if not name or _CONTROLS.search(name + value) or _size(cookie) > MAX_COOKIE_SIZE:
        return None
    return cookie


def _may_share(host: str, domain: str) -> bool:
    """Whether `host` may set a cookie for all of `domain`."""
    if _IP_ADDRESS.fullmatch(host) or "." not in domain or not _is_within(host, domain):
        return False
    # A suffix may lie between the two, as s3.amazonaws.com does between a bucket and amazonaws.com.
    while host != domain:
        if is_public_suffix(host):
            return False
        host = host.partition(".")[2]
    return not is_public_suffix(domain)


def _may_set(cookie: Cookie, url: str, jar: Jar) -> bool:
    """Plain http can neither set a secure cookie nor replace one."""
    if url.startswith("https:"):
        return True
    return not cookie.secure and not any(each.secure and _key(each) == _key(cookie) for each in jar)


def _has_expired(attributes: dict[str, str], now: float) -> bool:
    max_age = attributes.get("max-age", "")
    if _SECONDS.fullmatch(max_age):
        return max_age.startswith("-") or not max_age.strip("0")
    try:
        date = parsedate_tz(attributes.get("expires", ""))
        return date is not None and mktime_tz(date) <= now
    except (ValueError, OverflowError):
        return False


def _goes_to(cookie: Cookie, url: str) -> bool:
    host, path = host_of(url), urlsplit(url).path
    if cookie.secure and not url.startswith("https:"):
        return False
    if host != cookie.domain and not (cookie.subdomains and _is_within(host, cookie.domain)):
        return False
    return path == cookie.path or path.startswith(cookie.path.removesuffix("/") + "/")


def _is_within(host: str, domain: str) -> bool:
    return host == domain or host.endswith("." + domain)


def _key(cookie: Cookie) -> tuple[str, str, str]:
    return cookie.name, cookie.domain, cookie.path


def _size(cookie: Cookie) -> int:
    return len(cookie.name) + len(cookie.value) + len(cookie.domain) + len(cookie.path)


def _bounded(jar: Jar) -> Jar:
    while len(jar) > MAX_COOKIES or sum(map(_size, jar)) > MAX_JAR_SIZE:
        jar = jar[1:]
    return jar
