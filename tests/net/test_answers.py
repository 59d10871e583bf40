"""What browsers and ordinary clients can read, we can read."""

import asyncio
import gzip
import socket
import struct
import time
import tracemalloc
import zlib

import brotli
import pytest

from feedspider.model.failures import Failure
from feedspider.net.unpacking import unpacker_for
from tests.net.servers import FEED, answer, fetch, fetch_each, with_client

GZIPPED = gzip.compress(FEED)
NO_COLON = b"a line with no colon"
PACKED = {
    "gzip": ("gzip", GZIPPED),
    "bytes after gzip": ("gzip", GZIPPED + b"\n<!-- cached -->" * 3000),
    "two members": ("X-GZIP", gzip.compress(FEED[:99]) + gzip.compress(FEED[99:]) + b"\0"),
    "twice": ("gzip, gzip", gzip.compress(GZIPPED)),
    "once, said twice": ("gzip, gzip", GZIPPED),
    "deflate": ("deflate", zlib.compress(FEED)),
    "raw deflate": ("deflate", zlib.compress(FEED, wbits=-15)),
    "gzip called deflate": ("deflate", GZIPPED),
    "brotli": ("br", brotli.compress(FEED)),
    "gzip and a charset": ("gzip, UTF-8", GZIPPED),
    **{f"plain called {label}": (label, FEED) for label in ("UTF-8", "none", "identity", "gzip", "deflate", "br")},
}
CHUNKED = b"Transfer-Encoding: chunked"
CUT_SHORT = {
    "length": (FEED, b"Content-Length: %d" % (len(FEED) + 1)),
    "gzip": (GZIPPED[:-30], b"Content-Encoding: gzip"),
    "gzip's start": (GZIPPED[:5], b"Content-Encoding: gzip"),
    "gzip's checksum": (GZIPPED[:-8] + bytes(8), b"Content-Encoding: gzip"),
    "brotli": (brotli.compress(FEED)[:-30], b"Content-Encoding: br"),
    "chunks": (b"5\r\n<rss>\r\n", CHUNKED),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_body_is_unpacked_whatever_its_label(serve, name):
    label, body = PACKED[name]
    server = serve(answer(body, b"Content-Encoding: " + label.encode()))
    reply = fetch(server.url)
    assert (reply.failure, reply.body, len(server.requests)) == (None, FEED, 1)


@pytest.mark.parametrize("name", [name for name in PACKED if unpacker_for(PACKED[name][0], 1)])
def test_it_does_not_matter_how_the_bytes_are_split(name):
    label, body = PACKED[name]
    unpacker = unpacker_for(label, 10**6)
    pieces = [piece for byte in body for piece in unpacker.feed(bytes([byte]))]
    assert b"".join([*pieces, *unpacker.feed(b"", last=True)]) == FEED


@pytest.mark.parametrize("label", [b"gzip", b"deflate", b"br"])
@pytest.mark.parametrize("body", [b"", b"User-agent: *\nDisallow: /\n", FEED.decode().encode("utf-16")], ids=len)
def test_other_plain_bodies_with_a_false_label(serve, label, body):
    reply = fetch(serve(answer(body, b"Content-Encoding: " + label)).url)
    assert (reply.failure, reply.body) == (None, body)


@pytest.mark.parametrize("label", ["gzip", "br", "gzip, gzip", "gzip, gzip, gzip"])
def test_a_bomb_stays_cheap(serve, label):
    bomb = b"<rss>" + b" " * 30_000_000
    if label.count("gzip") == 3:  # the bulk follows the innermost stream, so none of it is ever kept
        bomb = gzip.compress(gzip.compress(GZIPPED + bomb, 1))
    else:
        for coding in label.split(", "):
            bomb = brotli.compress(bomb, quality=1) if coding == "br" else gzip.compress(bomb, 1)
    server = serve(answer(bomb, b"Content-Encoding: " + label.encode()))
    tracemalloc.start()
    reply = with_client(lambda curl: curl.fetch(server.url), max_feed_bytes=1_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert reply.failure is Failure.TOO_LARGE and peak < 4_000_000


@pytest.mark.parametrize("lines", [(), (NO_COLON,)])
def test_a_packed_body_can_be_cut(serve, lines):
    reply = fetch(serve(answer(gzip.compress(FEED * 99), b"Content-Encoding: gzip", *lines)).url, cut=1000)
    assert not reply.failure and reply.body.startswith(FEED[:1000]) and len(reply.body) < 100_000


@pytest.mark.parametrize("lines", [(), (NO_COLON,)])
@pytest.mark.parametrize("secure", [False, True])
class TestTheEndOfABody:
    def test_may_be_the_end_of_the_connection(self, serve, tls, secure, lines):
        server = serve(answer(FEED, *lines, sized=False), tls if secure else None)
        assert fetch(server.url).body == FEED and len(server.requests) == 1 + len(lines)

    def test_may_be_the_last_chunk(self, serve, tls, secure, lines):
        chunks = b"5;a=b\r\n%s\r\n%X\r\n%s\r\n0\r\n\r\n" % (FEED[:5], len(FEED) - 5, FEED[5:])
        assert fetch(serve(answer(chunks, *lines, CHUNKED, sized=False), tls if secure else None).url).body == FEED

    @pytest.mark.parametrize("name", CUT_SHORT)
    def test_must_not_come_too_soon(self, serve, tls, secure, lines, name):
        reply = fetch(serve(answer(*CUT_SHORT[name], *lines, sized=False), tls if secure else None).url)
        assert (reply.failure, reply.body) == (Failure.BROKEN, b"")


@pytest.mark.parametrize("said", [b"", b"HTTP/1.1 200 OK\r\nA: b\r\n", b"HTTP/1.1 100 Continue\r\n\r\n"])
def test_an_answer_that_ends_before_its_body_is_broken(serve, tls, said):
    assert fetch(serve(said, tls).url).failure is Failure.BROKEN


@pytest.mark.parametrize(("body", "failure"), [(FEED, Failure.BROKEN), (GZIPPED, None)], ids=["plain", "packed"])
def test_after_a_reset_only_a_packed_body_is_known_to_be_whole(serve, body, failure):
    def reset(peer):
        peer.sendall(answer(body, b"Content-Encoding: gzip", sized=False))
        time.sleep(0.2)
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    assert fetch(serve(reset).url).failure is failure


@pytest.mark.parametrize("line", [NO_COLON, b"HTTP/1.1 200 OK", b"A: b\0c", b"A: b\rc", b"Transfer-Encoding: none"])
def test_a_malformed_header_line_costs_one_more_request_once(serve, line):
    server = serve(answer(GZIPPED, b"Link: a,\r\n\tb", line, b"ETag: 7", b"Content-Encoding: gzip"))
    for reply in fetch_each(server.url, server.url):
        assert (reply.status, reply.body, reply.headers["etag"], reply.headers["link"]) == (200, FEED, "7", "a, b")
    assert len(server.requests) == 3 and server.requests[2].startswith(b"GET /feed HTTP/1.1\r\nHost: 127.0.0.1:")


def test_a_server_with_malformed_headers_is_timed_and_can_be_stopped(serve):
    def stall(peer):
        peer.sendall(answer(b"<rss>", NO_COLON, sized=False))
        peer.recv(1)

    async def stop_soon(curl):
        asyncio.get_running_loop().call_later(0.2, curl.stop)
        return await curl.fetch(url)

    url = serve(stall).url
    assert fetch(url, timeout=0.3).failure is Failure.TIMEOUT
    assert with_client(stop_soon).failure is Failure.STOPPED


def test_repeated_and_folded_headers(serve):
    lines = [b"Cache-Control: public", b"cache-control: max-age=60", b"Vary: a,\r\n b", b"ETag: 1", b"ETag: 1"]
    cookies = ["a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "b=2"]
    reply = fetch(serve(answer(FEED, *lines, *(b"Set-Cookie: " + each.encode() for each in cookies))).url)
    assert [reply.headers[name] for name in ("cache-control", "vary", "etag")] == ["public, max-age=60", "a, b", "1"]
    assert reply.cookies == cookies and "set-cookie" not in reply.headers


def frame(kind, flags, stream, payload=b""):
    return len(payload).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + payload


RESET = frame(3, 0, 1, (2).to_bytes(4))
HTTP_2_FAULTS = {
    "reset": RESET,
    "reset in the body": frame(1, 4, 1, b"\x88") + frame(0, 0, 1, b"<rss>") + RESET,
    "bad headers": frame(1, 4, 1, b"\xff\xff\xff\xff\xff\xff\xff"),
    "going away": frame(7, 0, 0, (1).to_bytes(4) + (1).to_bytes(4)),
}


@pytest.mark.parametrize("fault", HTTP_2_FAULTS)
def test_a_fault_in_http_2_leads_to_http_1(serve, tls, fault):
    def fail(peer):
        peer.sendall(frame(4, 0, 0))
        with peer.makefile("rb") as stream:
            stream.read(24)  # the preface
            while (head := stream.read(9)) and head[3] != 1:  # up to the request's headers
                stream.read(int.from_bytes(head[:3]))
        peer.sendall(HTTP_2_FAULTS[fault])
        peer.settimeout(0.1)
        while peer.recv(9999):  # closing with bytes unread would reset the connection
            pass

    tls.set_alpn_protocols(["h2", "http/1.1"])
    server = serve(answer(), tls)
    server.over_http_2 = fail
    assert [reply.body for reply in fetch_each(server.url, server.url)] == [FEED, FEED]
    assert server.connections == 3
    assert fetch(server.url, "POST", body=b"once").failure is Failure.BROKEN and len(server.requests) == 2
