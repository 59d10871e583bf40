"""The closed list of ways in which a fetch can fail."""

from enum import IntEnum


class Failure(IntEnum):
    """The number is what is stored, so it must never change. `str` gives the cause as users read it."""

    BROKEN = 1, "broken response"
    DNS = 2, "name not found"
    CONNECT = 3, "connection failed"
    TLS = 4, "certificate or TLS error"
    TIMEOUT = 5, "timed out"
    ROBOTS_DOWN = 6, "robots.txt could not be read"
    BARRED = 7, "barred by robots.txt"
    PRIVATE = 8, "address outside the allowed networks"
    TOO_LARGE = 9, "too large"
    NOT_TEXT = 10, "neither a page nor a feed"
    NOT_FEED = 11, "not a feed"
    REDIRECTS = 12, "too many redirects"
    PARKED = 13, "parked or closed"
    BLOCKED = 14, "access refused"
    HANDSHAKE = 15, "TLS handshake failed"
    OLD_TLS = 16, "TLS version too old"
    EXPIRED = 17, "certificate expired or not yet valid"
    UNTRUSTED = 18, "certificate not from a trusted authority"
    WRONG_NAME = 19, "certificate is for another name"
    SERVER = 20, "server error"
    UNAVAILABLE = 21, "service unavailable"
    RATE_LIMITED = 22, "rate limited"
    MISSING = 23, "not found"
    REJECTED = 24, "request rejected"
    GONE = 25, "gone"
    IGNORED = 26, "ignored by a middleware"
    ANOTHER_FEED = 27, "redirects to another publication"
    NO_LIST = 28, "no list of articles was found"
    NEEDS_SCRIPT = 29, "no list of articles was found; the page seems to need JavaScript"
    # The rest say nothing about the site.
    BLOCKLISTED = 80, "on the blocklist"
    OFFLINE = 81, "our network is down"
    PROXY_DOWN = 82, "our proxy cannot be reached"
    PROXY_LOGIN = 83, "our proxy wants a valid user name and password"
    PROXY_REFUSED = 84, "our proxy refuses the request"
    CROWDED = 85, "too many large downloads at once"
    STOPPED = 86, "stopped"
    WAITING = 87, "waiting for robots.txt"
    ADDRESS_BUSY = 88, "waiting for a turn at its server"

    cause: str

    def __new__(cls, code: int, cause: str = "") -> "Failure":
        member = int.__new__(cls, code)
        member._value_, member.cause = code, cause
        return member

    def __str__(self) -> str:
        return self.cause

    def __format__(self, spec: str) -> str:
        return format(self.cause, spec)


TLS_FAILURES = frozenset(
    {Failure.TLS, Failure.HANDSHAKE, Failure.OLD_TLS, Failure.EXPIRED, Failure.UNTRUSTED, Failure.WRONG_NAME}
)
PROXY_FAULTS = frozenset({Failure.PROXY_DOWN, Failure.PROXY_LOGIN, Failure.PROXY_REFUSED})
OUR_NETWORK = PROXY_FAULTS | {Failure.OFFLINE}
NO_CONNECTION = TLS_FAILURES | {Failure.DNS, Failure.CONNECT, Failure.TIMEOUT, Failure.BROKEN}
BUSY = frozenset({Failure.UNAVAILABLE, Failure.RATE_LIMITED})
NOT_THERE = frozenset({Failure.MISSING, Failure.REJECTED})
LISTLESS = frozenset({Failure.NO_LIST, Failure.NEEDS_SCRIPT})
PASSING = NO_CONNECTION | BUSY | {Failure.SERVER, Failure.ROBOTS_DOWN}
POSTPONED = OUR_NETWORK | {Failure.CROWDED, Failure.STOPPED, Failure.WAITING, Failure.ADDRESS_BUSY, Failure.BLOCKLISTED}
