"""The server. It also answers requests made straight to its port."""

import asyncio
import ssl
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import trustme


@dataclass
class Answer:
    body: object = b""  # bytes, text, or an async iterator of bytes
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Hit:
    time: float
    method: str
    url: str
    headers: dict
    status: int = 0

    @property
    def host(self):
        return urlsplit(self.url).hostname

    @property
    def path(self):
        return "/" + self.url.split("/", 3)[3]


class Web:
    """`routes` maps a URL to text, an Answer, or a function from a Hit to either. `fallback` gets the rest."""

    def __init__(self, address="127.0.0.1"):
        self.routes, self.log, self.latency = {}, [], 0
        self.fallback = lambda hit: Answer("<html>Not found</html>", 404)
        self.untrusted = set()  # hosts whose certificate is not valid
        self.address, self.port = address, 0
        self._authority, self._writers = trustme.CA(), set()
        self._folder = tempfile.TemporaryDirectory()
        self.certificates = Path(self._folder.name) / "authority.pem"
        self._authority.cert_pem.write_to_path(self.certificates)
        self._context_for = cache(self._new_context)
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda loop, context: None)  # clients hang up at any point
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.start()

    @property
    def origin(self):
        return f"http://{self.address}:{self.port}"

    def environment(self):
        """What sends a process's requests here. Allowing all networks spares it looking the names up."""
        return {
            "http_proxy": self.origin,
            "https_proxy": self.origin,
            "no_proxy": "",
            "SSL_CERT_FILE": str(self.certificates),
            "FEEDSPIDER_ALLOWED_NETWORKS": "0.0.0.0/0,::/0",
        }

    def start(self):
        starting = asyncio.start_server(self._serve, self.address, self.port, backlog=2048)
        self._server = asyncio.run_coroutine_threadsafe(starting, self._loop).result()
        self.port = self._server.sockets[0].getsockname()[1]

    def stop(self):
        async def hang_up():
            self._server.close()
            for writer in list(self._writers):
                writer.transport.abort()

        asyncio.run_coroutine_threadsafe(hang_up(), self._loop).result()

    def hits(self, part="", robots=False):
        return [hit for hit in self.log if part in hit.url and (robots or hit.path != "/robots.txt")]

    def urls(self, part=""):
        return [hit.url for hit in self.hits(part)]

    def _new_context(self, host):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        (trustme.CA() if host in self.untrusted else self._authority).issue_cert(host).configure_cert(context)
        return context

    async def _serve(self, reader, writer):
        self._writers.add(writer)
        scheme = "http"
        with suppress(OSError, asyncio.IncompleteReadError):
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
                method, target, _ = first.split(" ")
                if method == "CONNECT":
                    writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                    await writer.start_tls(self._context_for(target.rpartition(":")[0]))
                    scheme = "https"
                    continue
                headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
                url = f"{scheme}://{headers['host']}{target}" if target.startswith("/") else target
                if not await self._answer(Hit(time.time(), method, url, headers), writer):
                    break
        self._writers.discard(writer)
        writer.close()

    async def _answer(self, hit, writer):
        """Returns whether the connection can be used again."""
        self.log.append(hit)
        answer = self.routes.get(hit.url, self.fallback)
        answer = answer(hit) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        hit.status = answer.status
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        is_whole = isinstance(body, bytes)
        headers = {"Content-Type": "text/html", **({"Content-Length": len(body)} if is_whole else {}), **answer.headers}
        if answer.delay or self.latency:
            await asyncio.sleep(answer.delay or self.latency)
        head = f"HTTP/1.1 {answer.status} X\r\n" + "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        writer.write(head.encode("latin-1") + b"\r\n" + (body if is_whole and hit.method != "HEAD" else b""))
        if not is_whole:
            async for chunk in body:
                writer.write(chunk)
                await writer.drain()
        return is_whole
