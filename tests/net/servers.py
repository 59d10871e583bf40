"""A server that says exactly the bytes it is given, and a client to ask it."""

import asyncio
import socket
import socketserver
import threading
from contextlib import suppress
from ipaddress import ip_network

from feedspider.config import Config
from feedspider.net.curl import Curl

FEED = b'<rss version="2.0"><channel>' + b"".join(b"<item>%d</item>" % n**3 for n in range(900)) + b"</channel></rss>"


def answer(body=FEED, *lines, status=200, sized=True):
    length = [b"Content-Length: %d" % len(body)] if sized else []
    return b"\r\n".join([b"HTTP/1.1 %d X" % status, *lines, *length, b"Connection: close", b"", body])


class Server(socketserver.ThreadingTCPServer):
    """`says` is bytes, or a function of the socket. With TLS, it closes without close_notify."""

    daemon_threads = True

    def __init__(self, says, tls=None, address="127.0.0.1"):
        super().__init__((address, 0), None)
        self.says, self.tls, self.requests, self.connections = says, tls, [], 0
        self.origin = f"{'https' if tls else 'http'}://{address}:{self.server_address[1]}"
        self.url = self.origin + "/feed"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def finish_request(self, connection, address):
        self.connections += 1
        connection.settimeout(5)
        with suppress(OSError), self.tls.wrap_socket(connection, server_side=True) if self.tls else connection as peer:
            if self.tls and peer.selected_alpn_protocol() == "h2":
                return self.over_http_2(peer)
            if request := read_request(peer):
                self.requests.append(request)
                self.says(peer) if callable(self.says) else peer.sendall(self.says)
        return None


def read_request(peer: socket.socket):
    head, length = b"", 0
    with peer.makefile("rb") as stream:
        while (line := stream.readline()).strip():
            head += line
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
        return head and head + b"\r\n" + stream.read(length)


def with_client(use, **settings):
    async def run():
        curl = Curl(Config(**{"allowed_networks": (ip_network("127.0.0.1/32"),), "timeout": 10} | settings))
        try:
            return await use(curl)
        finally:
            await curl.close()

    return asyncio.run(run())


def fetch(url, *arguments, **options):
    return with_client(lambda curl: curl.fetch(url, *arguments, **options))


def fetch_each(*urls):
    async def one_by_one(curl):
        return [await curl.fetch(url) for url in urls]

    return with_client(one_by_one)
