"""What libcurl's errors mean: whose fault each is, and whether another way of asking may succeed."""

import re
from enum import Enum, auto
from typing import Any

import pycurl

from feedspider.model.failures import Failure
from feedspider.net.transfer import Order, Transfer


class Remedy(Enum):
    HTTP_1 = auto()
    LENIENT = auto()  # read the answer without libcurl's parser
    ISSUERS = auto()  # fetch the certificates that the server has left out


# libcurl's codes for which pycurl has no name, or a misleading one.
_E_WEIRD_SERVER_REPLY, _E_HTTP2_STREAM, _E_PROXY = 8, 92, 97
_SOCKS_LOGIN = (12, 33)  # no method of authentication suits it; the user is rejected
_SOCKS_REFUSAL = (2, 18, 23)  # another protocol; an unknown command; not allowed by its rules

# OpenSSL's verdicts on a certificate.
_NO_ISSUER = (2, 20, 21)
_BY_VERDICT = {
    **dict.fromkeys((9, 10), Failure.EXPIRED),
    **dict.fromkeys((*_NO_ISSUER, 7, 18, 19, 27, 79), Failure.UNTRUSTED),
    **dict.fromkeys((62, 64), Failure.WRONG_NAME),
}

_BY_CODE = {
    pycurl.E_COULDNT_RESOLVE_HOST: Failure.DNS,
    pycurl.E_COULDNT_CONNECT: Failure.CONNECT,
    pycurl.E_OPERATION_TIMEDOUT: Failure.TIMEOUT,
    pycurl.E_SSL_CACERT_BADFILE: Failure.OFFLINE,
    _E_PROXY: Failure.CONNECT,
}
_TLS_CODES = (pycurl.E_SSL_CONNECT_ERROR, pycurl.E_PEER_FAILED_VERIFICATION)
_OLD_TLS = re.compile(r"unsupported protocol|alert protocol version|version too low", re.I)
_NO_CLOSE_NOTIFY = re.compile(r"close_notify|unexpected eof", re.I)

_SITE_IS_DOWN = (404, 500, 502, 503, 504)  # as proxies answer a CONNECT that they have tried
_DENIED = re.compile(r"error=(?:http_request_denied|destination_ip_prohibited|proxy_configuration_error)")


def failure_of(error: pycurl.error, handle: Any, order: Order) -> Failure:
    code, message = error.args
    if order.proxy and (failure := _failure_at_proxy(code, handle, order)):
        return failure
    if code == pycurl.E_SSL_CONNECT_ERROR:
        return _failure_of_handshake(message)
    if code == pycurl.E_PEER_FAILED_VERIFICATION:
        if "subject name" in message:  # libcurl checks the name itself
            return Failure.WRONG_NAME
        return _BY_VERDICT.get(handle.getinfo(pycurl.SSL_VERIFYRESULT), Failure.TLS)
    return _BY_CODE.get(code, Failure.BROKEN)


def _failure_of_handshake(message: str) -> Failure:
    if _OLD_TLS.search(message):
        return Failure.OLD_TLS
    return Failure.UNTRUSTED if "signature failure" in message else Failure.HANDSHAKE


def _failure_at_proxy(code: int, handle: Any, order: Order) -> Failure | None:
    if status := handle.getinfo(pycurl.HTTP_CONNECTCODE):
        return _failure_of_tunnel(status)
    if code in (pycurl.E_COULDNT_RESOLVE_PROXY, pycurl.E_COULDNT_CONNECT):
        return Failure.PROXY_DOWN
    if code == _E_PROXY:
        return _failure_of_socks(handle.getinfo(pycurl.PROXY_ERROR))
    if code in _TLS_CODES:  # with no tunnel yet, the only TLS is the proxy's
        return Failure.PROXY_DOWN
    # Once the proxy has taken the connection, a silence is most likely its wait for the site.
    was_reached = handle.getinfo(pycurl.CONNECT_TIME) or handle.getinfo(pycurl.REQUEST_SIZE)
    return Failure.PROXY_DOWN if code == pycurl.E_OPERATION_TIMEDOUT and not was_reached else None


def _failure_of_tunnel(status: int) -> Failure | None:
    if 200 <= status < 300:
        return None
    if status in _SITE_IS_DOWN:
        return Failure.CONNECT
    return Failure.PROXY_LOGIN if status == 407 else Failure.PROXY_REFUSED


def _failure_of_socks(reason: int) -> Failure | None:
    if reason in _SOCKS_LOGIN:
        return Failure.PROXY_LOGIN
    return Failure.PROXY_REFUSED if reason in _SOCKS_REFUSAL else None


def refusal_by_proxy(status: int, fields: dict[str, str]) -> Failure | None:
    """For the answer to a relayed request, which is the site's unless it shows otherwise."""
    if status == 407:
        return Failure.PROXY_LOGIN
    if status < 400:
        return None
    if _DENIED.search(fields.get("proxy-status", "")) or "ACCESS_DENIED" in fields.get("x-squid-error", ""):
        return Failure.PROXY_REFUSED
    return None


def remedy_for(error: pycurl.error, handle: Any, failure: Failure) -> Remedy | None:
    if failure is Failure.UNTRUSTED and handle.getinfo(pycurl.SSL_VERIFYRESULT) in _NO_ISSUER:
        return Remedy.ISSUERS
    if failure is not Failure.BROKEN:
        return None
    if _may_be_about_http_2(error, handle):
        return Remedy.HTTP_1
    if error.args[0] in (_E_WEIRD_SERVER_REPLY, pycurl.E_BAD_CONTENT_ENCODING):  # the latter is about Transfer-Encoding
        return Remedy.LENIENT
    return None


def _may_be_about_http_2(error: pycurl.error, handle: Any) -> bool:
    code, message = error.args
    version = handle.getinfo(pycurl.INFO_HTTP_VERSION)
    if code in (pycurl.E_HTTP2, _E_HTTP2_STREAM) or "HTTP/2" in message or version == pycurl.CURL_HTTP_VERSION_2_0:
        return True
    # If the server hangs up before it answers, libcurl does not tell which protocol was agreed on.
    hung_up = not version and code in (pycurl.E_RECV_ERROR, pycurl.E_GOT_NOTHING)
    return hung_up and handle.getinfo(pycurl.APPCONNECT_TIME) > 0


def is_abrupt_close(error: pycurl.error) -> bool:
    """Whether the server closed the connection in good order, but for TLS's closing message."""
    return error.args[0] == pycurl.E_RECV_ERROR and _NO_CLOSE_NOTIFY.search(error.args[1]) is not None


def ended_with_connection(error: pycurl.error, handle: Any, transfer: Transfer) -> bool:
    """Whether the error only marks the end of a body that has no other end."""
    if error.args[0] != pycurl.E_RECV_ERROR or transfer.status < 200 or transfer.lines[-1].strip():
        return False
    if handle.getinfo(pycurl.INFO_HTTP_VERSION) == pycurl.CURL_HTTP_VERSION_2_0:
        return False
    fields = transfer.head.fields
    if "content-length" in fields or "chunked" in fields.get("transfer-encoding", "").lower():
        return False
    # A reset throws away bytes that are on their way, so then only a packed stream can show that it is whole.
    return is_abrupt_close(error) or transfer.is_proven_whole()
