"""What is sent, and by which way."""

import socket
import sys
import time

import pytest

from feedspider.model.failures import POSTPONED, Failure
from tests.localweb.content import add_blog
from tests.net.servers import FEED, answer, fetch, with_client

# The requests go to the test's proxy, which passes nothing on.
PLAIN, SECURE = "http://127.0.0.1/feed", "https://127.0.0.1/feed"


@pytest.mark.parametrize("method", ["GET", "POST", "PUT", "DELETE", "PROPFIND"])
@pytest.mark.parametrize("body", [b"", b"a\0b" * 500_000], ids=len)
def test_any_method_with_any_body_leaves_no_trace_on_the_next_request(serve, method, body):
    async def twice(curl):
        await curl.fetch(server.url, "HEAD")
        return await curl.fetch(server.url, method, body=body), await curl.fetch(server.url)

    server = serve(answer())
    assert [reply.body for reply in with_client(twice)] == [FEED, FEED]
    head, _, sent = server.requests[1].partition(b"\r\n\r\n")
    assert head.startswith(method.encode() + b" /feed ") and sent == body and b"Content-Type" not in head
    assert server.requests[2].startswith(b"GET ") and b"Content-Length" not in server.requests[2]


def test_headers_replace_the_usual_ones_and_cannot_add_lines(serve):
    server = serve(answer())
    headers = {"aCCept": "a/b", "user-agent": "me", "X-A": "1\r\nEvil: 2\n\0", "X-B": "né€", "Content-Type": "c/d"}
    fetch(server.url, "POST", headers | {"Content-Length": "1"}, body=b"abc")
    lines = server.requests[0].decode().lower().split("\r\n")
    names = [line.partition(":")[0] for line in lines]
    assert {"accept: a/b", "user-agent: me", "x-a: 1 evil: 2", "x-b: né€", "content-type: c/d", "abc"} <= set(lines)
    assert len(names) == len(set(names))


@pytest.mark.parametrize(("method", "headers"), [("GET / HTTP/1.1\r\nA:", {}), ("GET", {"A\r\nB": "c"})])
def test_a_malformed_method_or_header_name_is_refused(serve, method, headers):
    with pytest.raises(ValueError, match="not a"):
        fetch(serve(answer()).url, method, headers)


@pytest.mark.parametrize("way", ["direct", "relayed", "tunnel"])
def test_a_site_that_does_not_answer_in_time(serve, way):
    server, started = serve(lambda peer: peer.recv(1)), time.monotonic()
    url = {"direct": server.url, "relayed": PLAIN, "tunnel": SECURE}[way]
    assert fetch(url, timeout=0.2, proxy="" if way == "direct" else server.origin).failure is Failure.TIMEOUT
    assert time.monotonic() - started < 3


def test_the_proxy_can_be_chosen_and_the_target_still_passes_the_guard(serve, monkeypatch):
    usual, chosen, site = serve(answer(b"usual")), serve(answer(b"chosen")), serve(answer(b"direct"))
    monkeypatch.setenv("http_proxy", usual.origin)
    bodies = [fetch(site.url, proxy=proxy).body for proxy in (None, chosen.origin, "")]
    assert bodies == [b"usual", b"chosen", b"direct"]
    for proxy in (chosen.origin, ""):
        reply = with_client(lambda curl, proxy=proxy: curl.fetch(site.url, proxy=proxy), allowed_networks=())
        assert reply.failure is Failure.PRIVATE and not reply.requested
    assert chosen.connections == site.connections == 1


@pytest.mark.parametrize(
    ("url", "status", "lines", "failure"),
    [
        (PLAIN, 407, [], Failure.PROXY_LOGIN),
        (PLAIN, 403, [b"X-Squid-Error: ERR_ACCESS_DENIED 0"], Failure.PROXY_REFUSED),
        (PLAIN, 403, [b"Proxy-Status: gate; error=http_request_denied"], Failure.PROXY_REFUSED),
        (SECURE, 407, [], Failure.PROXY_LOGIN),
        *[(SECURE, status, [], Failure.PROXY_REFUSED) for status in (302, 403, 405, 429, 501)],
    ],
)
def test_a_proxys_refusal_is_not_the_sites(serve, url, status, lines, failure):
    reply = fetch(url, proxy=serve(answer(b"no", *lines, status=status)).origin)
    assert (reply.failure, reply.status) == (failure, 0) and failure in POSTPONED


def test_a_socks_proxy_that_wants_a_password(serve):
    proxy = serve(b"")
    proxy.finish_request = lambda peer, address: (peer.recv(99), peer.sendall(b"\x05\xff"))
    assert fetch(PLAIN, proxy=proxy.origin.replace("http", "socks5h")).failure is Failure.PROXY_LOGIN


def test_a_sites_failure_is_not_the_proxys(serve):
    assert fetch(SECURE, proxy=serve(answer(b"", status=502)).origin).failure is Failure.CONNECT
    assert fetch(PLAIN, proxy=serve(answer(b"", status=403)).origin).failure is Failure.BLOCKED
    assert fetch(serve(answer(b"", status=407)).url).failure is Failure.REJECTED


@pytest.mark.parametrize("url", [PLAIN, SECURE])
def test_a_proxy_that_cannot_be_reached(serve, tls, url):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert fetch(url, proxy=f"http://127.0.0.1:{deaf.getsockname()[1]}").failure is Failure.PROXY_DOWN
    wrong_name = serve(answer(), tls, address="127.0.0.1").origin.replace("127.0.0.1", "localhost")
    assert fetch(url, proxy=wrong_name).failure is Failure.PROXY_DOWN


def test_malformed_headers_are_read_through_a_proxy(serve):
    proxy = serve(answer(FEED, b"no colon"))
    assert fetch(PLAIN, proxy=proxy.origin.replace("//", "//me:a%40b@")).body == FEED
    assert proxy.requests[1].startswith(b"GET " + PLAIN.encode()) and b"Basic bWU6YUBi\r\n" in proxy.requests[1]


def test_a_run_ends_with_the_proxys_fault_and_loses_nothing(fs, web, serve):
    add_blog(web, "https://a.org")
    refusing = dict.fromkeys(("http_proxy", "https_proxy"), serve(answer(b"", status=407)).origin)
    assert str(Failure.PROXY_LOGIN) in fs("crawl org -a seeds=https://a.org", 1, env=fs.env | refusing).stderr
    assert "1 new feed" in fs("crawl org -a seeds=https://a.org").stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a full backlog to leave connections unanswered")
@pytest.mark.parametrize("url", [PLAIN, SECURE])
def test_a_proxy_that_never_takes_the_connection(url):
    with socket.create_server(("127.0.0.1", 0), backlog=0) as full, socket.create_connection(full.getsockname()):
        assert fetch(url, proxy=f"http://127.0.0.1:{full.getsockname()[1]}", timeout=0.2).failure is Failure.PROXY_DOWN
