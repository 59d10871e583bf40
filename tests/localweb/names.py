"""A name server, and a web server that is reached directly on any loopback address."""

import socket
import socketserver
import struct
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.localweb.content import Blog

SILENT, SERVFAIL = "silent", "servfail"


class Names(socketserver.ThreadingUDPServer):
    """`table` gives each name an IPv4 address, SILENT or SERVFAIL. Other names get `otherwise`, or do not exist."""

    daemon_threads = True

    def __init__(self, table, otherwise=None):
        super().__init__(("127.0.0.1", 0), None)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 21)
        self.table, self.otherwise, self.asked, self.latency = table, otherwise, [], {}
        self.address = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def finish_request(self, request, client):
        query, labels, end = request[0], [], 12
        while length := query[end]:
            labels.append(query[end + 1 : end + 1 + length].decode().lower())
            end += 1 + length
        self.asked.append(name := ".".join(labels))
        if (says := self.table.get(name, self.otherwise)) == SILENT:
            return
        code, record = {SERVFAIL: 2, None: 3}.get(says, 0), b""
        if not code and query[end + 1 : end + 3] == b"\0\1":
            record = b"\xc0\x0c" + struct.pack("!HHIH", 1, 1, 60, 4) + socket.inet_aton(says)
        time.sleep(self.latency.get(name, 0))
        head = query[:2] + struct.pack("!5H", 0x8180 | code, 1, bool(record), 0, 0)
        with suppress(OSError):  # a slow answer may outlast the server
            self.socket.sendto(head + query[12 : end + 5] + record, client)

    def stop(self):
        self.shutdown()
        self.server_close()


class Visit(NamedTuple):
    time: float
    host: str
    at_once: int  # with this one


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web, host = self.server, self.headers["Host"]
        with web.lock:
            web.at_once += 1
            web.visits.append(Visit(time.monotonic(), host.partition(":")[0], web.at_once))
        time.sleep(web.latency)
        with web.lock:
            web.at_once -= 1
        body = Blog(f"http://{host}/", host).text().encode() if self.path == "/feed" else b""
        self.send_response(web.status or (200 if body else 404))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Each name has a feed at /feed and nothing else, unless `status` is given for everything."""

    request_queue_size = 1024

    def __init__(self, address="127.0.0.1"):
        super().__init__((address, 0), _Handler)
        self.visits, self.at_once, self.latency, self.status, self.lock = [], 0, 0, 0, threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def url(self, name, path="/feed"):
        return f"http://{name}:{self.server_address[1]}{path}"

    def handle_error(self, *_):
        pass  # a client that is stopped hangs up

    def stop(self):
        self.shutdown()
        self.server_close()
