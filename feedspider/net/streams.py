"""A download of any size as a stream, behind the address guard."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO, Any
from urllib.request import getproxies_environment

import pycurl

from feedspider.config import Config
from feedspider.errors import FeedspiderError
from feedspider.model.failures import Failure
from feedspider.net import handles
from feedspider.net.curl import proxy_for
from feedspider.net.guard import Guard
from feedspider.web.urls import absolute, host_of

_MAX_REDIRECTS = 8


@contextmanager
def opened(url: str, config: Config) -> Iterator[IO[bytes]]:
    """Raises FeedspiderError as it closes, if the download has failed."""
    reading, writing = os.pipe()
    download = _Download(config, os.fdopen(writing, "wb"))
    threading.Thread(target=download.run, args=(url,), daemon=True).start()
    with os.fdopen(reading, "rb") as stream:
        try:
            yield stream
        finally:
            if download.fault:
                raise FeedspiderError(f"{url}: {download.fault}")


class _Download:
    def __init__(self, config: Config, pipe: IO[bytes]) -> None:
        self._config, self._guard, self._pipe = config, Guard(config.allowed_networks), pipe
        self._status, self.fault = 0, ""

    def run(self, url: str) -> None:
        with suppress(BrokenPipeError), self._pipe:
            try:
                self._follow(url)
            except pycurl.error as error:
                self.fault = self.fault or ("" if error.args[0] == pycurl.E_WRITE_ERROR else error.args[1])

    def _follow(self, url: str) -> None:
        for _ in range(1 + _MAX_REDIRECTS):
            if not (target := absolute(self._fetch(url) or "")):
                self.fault = self.fault or ("" if self._status == 200 else f"the server answers {self._status}")
                return
            url = target
        self.fault = str(Failure.REDIRECTS)

    def _fetch(self, url: str) -> str | None:
        """Returns where it redirects to."""
        proxy = proxy_for(url, getproxies_environment())
        if proxy and not self._allows_name(host_of(url)):
            self.fault = str(Failure.PRIVATE)
            return None
        with closing(handles.new_handle(handles.system_roots())) as handle:
            handle.setopt(pycurl.URL, url)
            handle.setopt(pycurl.PROXY, proxy)
            handle.setopt(pycurl.USERAGENT, self._config.user_agent)
            handle.setopt(pycurl.HEADERFUNCTION, self._note_status)
            handle.setopt(pycurl.WRITEFUNCTION, self._write)
            if not proxy:
                handle.setopt(pycurl.OPENSOCKETFUNCTION, self._open_socket)
            handle.perform()
            return handle.getinfo(pycurl.REDIRECT_URL)

    def _allows_name(self, host: str) -> bool:
        if self._guard.allows_all:
            return True
        try:
            return all(self._guard.allows(str(each[4][0])) for each in socket.getaddrinfo(host.strip("[]"), None))
        except OSError:  # a name that only the proxy can resolve is the proxy's to judge
            return True

    def _open_socket(self, _purpose: int, target: Any) -> Any:
        self.fault = "" if self._guard.allows(target.addr[0]) else str(Failure.PRIVATE)
        return pycurl.SOCKET_BAD if self.fault else socket.socket(target.family, target.socktype, target.protocol)

    def _note_status(self, line: bytes) -> None:
        if line.startswith(b"HTTP/"):
            self._status = int(line.split()[1])

    def _write(self, chunk: bytes) -> int | None:
        try:
            return self._pipe.write(chunk) if self._status == 200 else None
        except BrokenPipeError:
            return -1
