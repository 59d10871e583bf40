"""Setting up libcurl's handles."""

import os
import ssl
import time
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import certifi
import pycurl

from feedspider.net.resolver import without_dns
from feedspider.net.transfer import CONNECT_SECONDS, STALL_BYTES_A_SECOND, STALL_SECONDS, Order, Transfer


class Roots(NamedTuple):
    """Where the trusted authorities are."""

    file: str
    folder: str | None


class Quirks(NamedTuple):
    """What an origin has been found to need."""

    http_1: bool = False
    lenient: bool = False
    chain: bytes = b""  # the issuers that it omits, and their root


def system_roots() -> Roots:
    # With a folder of authorities, curl loads them all again for each connection.
    folder = None if os.environ.get("SSL_CERT_FILE") else os.environ.get("SSL_CERT_DIR")
    return Roots(ssl.get_default_verify_paths().cafile or certifi.where(), folder or None)


def new_handle(roots: Roots) -> Any:
    handle = pycurl.Curl()
    for option, value in {
        pycurl.PROTOCOLS: pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS,
        pycurl.HTTP_CONTENT_DECODING: 0,
        pycurl.CAINFO: roots.file,
        pycurl.PROXY_CAINFO: roots.file,
        pycurl.CONNECTTIMEOUT: CONNECT_SECONDS,
        pycurl.LOW_SPEED_LIMIT: STALL_BYTES_A_SECOND,
        pycurl.LOW_SPEED_TIME: STALL_SECONDS,
        pycurl.NOSIGNAL: 1,
        pycurl.NOPROXY: "",
    }.items():
        handle.setopt(option, value)
    if roots.folder:
        handle.setopt(pycurl.CAPATH, roots.folder)
    else:
        handle.unsetopt(pycurl.CAPATH)
    return handle


def is_plain(order: Order) -> bool:
    """Whether `aim` leaves nothing behind in the handle that the next request would not replace."""
    return order.method in ("GET", "HEAD") and not order.body


def aim(handle: Any, transfer: Transfer) -> None:
    order = transfer.order
    handle.setopt(pycurl.URL, order.url)
    handle.setopt(pycurl.PROXY, order.proxy)
    handle.setopt(pycurl.RESOLVE, _known_addresses(order))
    handle.setopt(pycurl.TIMEOUT_MS, max(int((order.deadline - time.monotonic()) * 1000), 1))
    handle.setopt(pycurl.OPENSOCKETFUNCTION, transfer.open_socket)
    handle.setopt(pycurl.HEADERFUNCTION, transfer.lines.append)
    handle.setopt(pycurl.WRITEFUNCTION, transfer.write)
    if order.method == "HEAD" or is_plain(order):
        handle.setopt(pycurl.NOBODY if order.method == "HEAD" else pycurl.HTTPGET, 1)
        handle.setopt(pycurl.HTTPHEADER, order.lines)
        return
    handle.setopt(pycurl.CUSTOMREQUEST, order.method)
    handle.setopt(pycurl.POSTFIELDS, order.body)
    # Without these, libcurl would call any body a form, and wait for leave to send a large one.
    handle.setopt(pycurl.HTTPHEADER, [*order.lines, b"Content-Type:", b"Expect:"])


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


@lru_cache(maxsize=2000)
def host_and_port(origin: str) -> tuple[str, int]:
    """As libcurl reads them. The host is empty if they are malformed."""
    try:
        parts = urlsplit(origin)
        host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return "", 0
    return f"[{host}]" if ":" in host else host, port


def _known_addresses(order: Order) -> list[bytes]:
    """An entry for libcurl's cache of names, so that it looks nothing up. With the plus sign, it expires."""
    host, port = host_and_port(origin_of(order.url))
    if not order.addresses or without_dns(host):
        return []
    addresses = ",".join(f"[{address}]" if ":" in address else address for address in order.addresses)
    return [f"+{host}:{port}:{addresses}".encode()]


def allow_for(handle: Any, quirks: Quirks) -> None:
    if quirks.http_1:
        handle.setopt(pycurl.HTTP_VERSION, pycurl.CURL_HTTP_VERSION_1_1)
    if quirks.chain:
        handle.setopt(pycurl.CAINFO_BLOB, quirks.chain)
        # By default libcurl takes every certificate given to it as an anchor. Only the root may be one.
        handle.setopt(pycurl.SSL_OPTIONS, pycurl.SSLOPT_NO_PARTIALCHAIN)


def only_look_at_certificates(handle: Any) -> None:
    """The connection is not verified, so it carries no request, and neither it nor its session is kept."""
    handle.setopt(pycurl.CONNECT_ONLY, 1)
    handle.setopt(pycurl.FORBID_REUSE, 1)
    handle.setopt(pycurl.SSL_SESSIONID_CACHE, 0)
    handle.setopt(pycurl.SSL_VERIFYPEER, 0)
    handle.setopt(pycurl.SSL_VERIFYHOST, 0)
    handle.setopt(pycurl.OPT_CERTINFO, 1)


def certificates_seen(handle: Any) -> bytes:
    """As PEM, the server's own first."""
    chain = handle.getinfo_raw(pycurl.INFO_CERTINFO)
    return b"\n".join(value for facts in chain for name, value in facts if name == b"Cert")
