"""What a request came back with, and the closed list of ways in which it can fail."""

import re
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from enum import StrEnum

from feedspider.web.platforms import PARKING
from feedspider.web.urls import normalise

MAX_REDIRECTS = 8
MAX_RETRY_AFTER = 7 * 86400


class Failure(StrEnum):
    """Each value is the cause as users read it."""

    DNS = "name not found"
    CONNECT = "connection failed"
    TLS = "certificate or TLS error"
    TIMEOUT = "timed out"
    BROKEN = "broken response"
    SERVER = "server error"
    UNAVAILABLE = "service unavailable"
    RATE_LIMITED = "rate limited"
    ROBOTS_DOWN = "robots.txt could not be read"
    MISSING = "not found"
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
    CROWDED = "too many large downloads at once"
    STOPPED = "stopped"
    WAITING = "waiting for robots.txt"
    SITE_FULL = "page cap reached"
    DOMAIN_FULL = "domain cap reached"
    KNOWN = "already known"


NO_CONNECTION = frozenset({Failure.DNS, Failure.CONNECT, Failure.TLS, Failure.TIMEOUT, Failure.BROKEN})
PASSING = NO_CONNECTION | {Failure.SERVER, Failure.UNAVAILABLE, Failure.RATE_LIMITED, Failure.ROBOTS_DOWN}
POSTPONED = frozenset({Failure.OFFLINE, Failure.CROWDED, Failure.STOPPED, Failure.WAITING, Failure.BLOCKLISTED})

_BY_STATUS = {
    **dict.fromkeys((401, 402, 403, 406, 451, 999), Failure.BLOCKED),
    408: Failure.TIMEOUT,
    410: Failure.GONE,
    429: Failure.RATE_LIMITED,
    503: Failure.UNAVAILABLE,
}
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "sg-captcha")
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

    @property
    def charset(self) -> str | None:
        label = _CHARSET.search(self.headers.get("content-type", "").lower())
        return label[1] if label else None

    @property
    def permanent(self) -> bool:
        return self.status in (301, 308)


def judge(reply: Reply, now: float) -> None:
    """Fill in what the status, headers and body of an answer mean."""
    status, headers = reply.status, reply.headers
    small = reply.body if len(reply.body) < _SMALL or status >= 400 else b""
    if status == 304:
        return
    if status in (301, 302, 303, 307, 308):
        reply.location = normalise(_location(headers.get("location", "")), reply.url) or ""
        if not reply.location or "location" not in headers:
            reply.failure = Failure.MISSING
        elif reply.location.partition("://")[2].removeprefix("www.").startswith(PARKING):
            reply.failure = Failure.PARKED
    elif status != 429 and (
        status == 202 or any(map(headers.__contains__, _CHALLENGE_HEADERS)) or _is(_CHALLENGE, small)
    ):
        reply.failure = Failure.BLOCKED
    elif status >= 300:
        reply.failure = _BY_STATUS.get(status, Failure.SERVER if status >= 500 else Failure.MISSING)
        reply.wait = _retry_after(headers.get("retry-after", ""), now)
    elif _is(_FOR_SALE, small):
        reply.failure = Failure.PARKED


def _is(marker: re.Pattern[bytes], body: bytes) -> bool:
    """A feed may quote a marker in an entry, so only HTML counts."""
    return b"<html" in body[:500].lower() and marker.search(body, 0, _SMALL) is not None


def _location(header: str) -> str:
    return re.sub(r"[\x80-\xff]", lambda byte: f"%{ord(byte[0]):02X}", header)


def _retry_after(value: str, now: float) -> float:
    try:
        wait = int(value[:12]) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - now
    except (ValueError, OverflowError):
        return 0
    return min(max(wait, 0), MAX_RETRY_AFTER)
