"""What a request came back with, and the closed list of ways in which it can fail."""

import re
from dataclasses import dataclass, field
from datetime import UTC
from email.utils import parsedate_to_datetime
from enum import StrEnum
from typing import NamedTuple

from feedspider.web.platforms import PARKING
from feedspider.web.urls import absolute

MAX_REDIRECTS = 8
MAX_RETRY_AFTER = 7 * 86400

# Some addresses serve a page or a feed, whichever is preferred.
ACCEPT_FEED = (
    "application/rss+xml,application/atom+xml,application/feed+json,application/rdf+xml;q=0.9,"
    "application/xml;q=0.9,text/xml;q=0.9,application/json;q=0.8,text/html;q=0.7,*/*;q=0.5"
)
ACCEPT_PAGE = "text/html,application/rss+xml,application/atom+xml,application/feed+json,application/xml;q=0.9,*/*;q=0.8"


class Failure(StrEnum):
    """Each value is the cause as users read it."""

    DNS = "name not found"
    CONNECT = "connection failed"
    TLS = "certificate or TLS error"
    HANDSHAKE = "TLS handshake failed"
    OLD_TLS = "TLS version too old"
    EXPIRED = "certificate expired or not yet valid"
    UNTRUSTED = "certificate not from a trusted authority"
    WRONG_NAME = "certificate is for another name"
    TIMEOUT = "timed out"
    BROKEN = "broken response"
    SERVER = "server error"
    UNAVAILABLE = "service unavailable"
    RATE_LIMITED = "rate limited"
    ROBOTS_DOWN = "robots.txt could not be read"
    MISSING = "not found"
    REJECTED = "request rejected"
    GONE = "gone"
    PARKED = "parked or closed"
    BLOCKED = "access refused"
    BARRED = "barred by robots.txt"
    BLOCKLISTED = "on the blocklist"
    PRIVATE = "address outside the allowed networks"
    TOO_LARGE = "too large"
    NOT_TEXT = "neither a page nor a feed"
    NOT_FEED = "not a feed"
    REDIRECTS = "too many redirects"
    # The rest say nothing about the site.
    OFFLINE = "our network is down"
    PROXY_DOWN = "our proxy cannot be reached"
    PROXY_LOGIN = "our proxy wants a valid user name and password"
    PROXY_REFUSED = "our proxy refuses the request"
    CROWDED = "too many large downloads at once"
    STOPPED = "stopped"
    WAITING = "waiting for robots.txt"
    SITE_FULL = "page cap reached"
    DOMAIN_FULL = "domain cap reached"
    KNOWN = "already known"


TLS_FAILURES = frozenset(
    {Failure.TLS, Failure.HANDSHAKE, Failure.OLD_TLS, Failure.EXPIRED, Failure.UNTRUSTED, Failure.WRONG_NAME}
)
PROXY_FAULTS = frozenset({Failure.PROXY_DOWN, Failure.PROXY_LOGIN, Failure.PROXY_REFUSED})
NO_CONNECTION = TLS_FAILURES | {Failure.DNS, Failure.CONNECT, Failure.TIMEOUT, Failure.BROKEN}
PASSING = NO_CONNECTION | {Failure.SERVER, Failure.UNAVAILABLE, Failure.RATE_LIMITED, Failure.ROBOTS_DOWN}
POSTPONED = PROXY_FAULTS | {Failure.OFFLINE, Failure.CROWDED, Failure.STOPPED, Failure.WAITING, Failure.BLOCKLISTED}

_BY_STATUS = {
    **dict.fromkeys((401, 402, 403, 406, 418, 451, 999), Failure.BLOCKED),
    404: Failure.MISSING,
    408: Failure.TIMEOUT,
    410: Failure.GONE,
    429: Failure.RATE_LIMITED,
    503: Failure.UNAVAILABLE,
}
_CHALLENGE_HEADERS = frozenset({"cf-mitigated", "x-amzn-waf-action", "sg-captcha"})
_CHALLENGE = re.compile(
    rb"<title>(?:Just a moment|Attention Required!|Access Denied|Request Rejected|Making sure you.{1,6}re not a bot)"
    rb"|_cf_chl_opt|/\.well-known/sgcaptcha|src=\"/_Incapsula_Resource\?(?:CWUDNSAI|SWUDNSAI)|captcha-delivery\.com"
)
_FOR_SALE = re.compile(rb"<title>[^<]{0,80}(?:domain (?:name )?(?:is|may be) for sale|parked domain)", re.I)
_CHARSET = re.compile(r"""charset=["']?([\w.:-]+)""")
_SMALL = 20_000  # real pages carry some of the markers too, but they are bigger than a challenge


@dataclass(slots=True)
class Reply:
    url: str
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case, values as Latin-1
    body: bytes = b""
    failure: Failure | None = None
    location: str = ""  # where it redirects to
    requested: bool = False  # a request went out, so the lane must rest
    wait: float = 0  # the least seconds before the job is tried again
    cookies: list[str] = field(default_factory=list)  # the Set-Cookie lines, which cannot be joined

    @property
    def charset(self) -> str | None:
        label = _CHARSET.search(self.headers.get("content-type", "").lower())
        return label[1] if label else None

    @property
    def permanent(self) -> bool:
        return self.status in (301, 308)


class Verdict(NamedTuple):
    """What the status, headers and body of an answer mean. The fields are those of Reply."""

    failure: Failure | None = None
    location: str = ""
    wait: float = 0


_FINE = Verdict()


def judge(reply: Reply, now: float) -> Verdict:
    if reply.status == 304:
        return _FINE
    if reply.status in (301, 302, 303, 307, 308):
        return _judge_redirect(reply)
    if _is_challenge(reply):
        return Verdict(Failure.BLOCKED)
    if reply.status >= 300:
        return Verdict(_failure_of(reply.status), wait=_retry_after(reply.headers.get("retry-after", ""), now))
    if len(reply.body) < _SMALL and _is(_FOR_SALE, reply.body):
        return Verdict(Failure.PARKED)
    return _FINE


def _judge_redirect(reply: Reply) -> Verdict:
    header = reply.headers.get("location")
    location = None if header is None else absolute(_location(header), reply.url)
    if not location:
        return Verdict(Failure.MISSING)
    is_parked = location.partition("://")[2].removeprefix("www.").startswith(PARKING)
    return Verdict(Failure.PARKED if is_parked else None, location)


def _is_challenge(reply: Reply) -> bool:
    if reply.status == 429:
        return False
    if reply.status == 202 or not _CHALLENGE_HEADERS.isdisjoint(reply.headers):
        return True
    return (len(reply.body) < _SMALL or reply.status >= 400) and _is(_CHALLENGE, reply.body)


def _failure_of(status: int) -> Failure:
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    if status >= 500:
        return Failure.SERVER
    return Failure.REJECTED if status >= 400 else Failure.MISSING


def _is(marker: re.Pattern[bytes], body: bytes) -> bool:
    """A feed may quote a marker in an entry, so only HTML counts."""
    return b"<html" in body[:500].lower() and marker.search(body, 0, _SMALL) is not None


def _location(header: str) -> str:
    return re.sub(r"[\x80-\xff]", lambda byte: f"%{ord(byte[0]):02X}", header)


def _retry_after(value: str, now: float) -> float:
    try:
        wait = int(value[:12]) if value.isdecimal() else _http_date(value) - now
    except (ValueError, OverflowError):
        return 0
    return min(max(wait, 0), MAX_RETRY_AFTER)


def _http_date(text: str) -> float:
    """The asctime form names no zone, and means UTC."""
    moment = parsedate_to_datetime(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
