"""What the status, the headers and the body of a reply mean."""

import re
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from msgspec.structs import replace

from feedspider.model.failures import Failure
from feedspider.model.replies import Reply
from feedspider.web.platforms import PARKING
from feedspider.web.urls import absolute

MAX_RETRY_AFTER = 7 * 86400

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
    rb"<title>\s*(?:Just a moment\.*|Attention Required!(?: \| Cloudflare)?|Access Denied|Request Rejected"
    rb"|Client Challenge|Making sure you.{1,6}re not a bot!?)\s*</title>"
    rb"|_cf_chl_opt|/\.well-known/sgcaptcha|captcha-delivery\.com|window\[\"bobcmn\"\]|id=\"anubis_version\""
    rb"|sucuri_cloudproxy_js|src=\"/_Incapsula_Resource\?(?:CWUDNSAI|SWUDNSAI)"
    rb"|_Incapsula_Resource\?SWJIYLWA=(?s:.{0,500}?)<body>\s*(?:</body>|</html>|$)"
)
_FOR_SALE = re.compile(
    rb"<title>[^<]{0,80}(?:domain (?:name )?(?:is|may be) for sale|parked domain)|location\.href ?= ?[\"']/lander\b",
    re.I,
)
_HTML_START = re.compile(rb"<html|^\s*<(?:!doctype html|head|script|meta)", re.I)
_SMALL = 20_000  # real pages carry some of the markers too, but they are bigger than a challenge


class _Meaning(NamedTuple):
    failure: Failure | None = None
    location: str = ""
    wait: float = 0


_FINE = _Meaning()


def judged(reply: Reply, now: float) -> Reply:
    """With its failure, its location and its wait filled in."""
    failure, location, wait = _meaning(reply, now)
    return replace(reply, failure=failure, location=location, wait=wait)


def _meaning(reply: Reply, now: float) -> _Meaning:
    if reply.status == 304:
        return _FINE
    if reply.status in (301, 302, 303, 307, 308):
        return _judge_redirect(reply)
    if _is_challenge(reply):
        return _Meaning(Failure.BLOCKED)
    if reply.status >= 300:
        return _Meaning(_failure_of(reply.status), wait=_retry_after(reply.headers.get("retry-after", ""), now))
    if len(reply.body) < _SMALL and _is(_FOR_SALE, reply.body):
        return _Meaning(Failure.PARKED)
    return _FINE


def _judge_redirect(reply: Reply) -> _Meaning:
    header = reply.headers.get("location")
    location = None if header is None else absolute(_location(header), reply.url)
    if not location:
        return _Meaning(Failure.BLOCKED if _is_challenge(reply) else Failure.MISSING)
    is_parked = location.partition("://")[2].removeprefix("www.").startswith(PARKING)
    return _Meaning(Failure.PARKED if is_parked else None, location)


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
    return bool(_HTML_START.search(body, 0, 500) and marker.search(body, 0, _SMALL))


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
