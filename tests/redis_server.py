"""A Redis server such as a user would run: on a TCP port, with a password."""

import socket
import subprocess
import threading
import time
from contextlib import suppress

import redis
import trustme

from feedspider.store.embedded import server_binary


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class OwnRedis:
    password = "s3cret-word"

    def __init__(self, folder, tls=False, restore_signals=True):
        self.port, self.folder = free_port(), folder / "own-redis"
        self.folder.mkdir()
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"
        self._options, self._restore_signals = ["--port", str(self.port)], restore_signals
        if tls:
            authority, pem, root = trustme.CA(), self.folder / "server.pem", self.folder / "root.pem"
            authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
            authority.cert_pem.write_to_path(root)
            self._options = f"--port 0 --tls-port {self.port} --tls-auth-clients no".split()
            self._options += ["--tls-cert-file", pem, "--tls-key-file", pem]
            self.url = f"rediss{self.url[5:]}?ssl_ca_certs={root}"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        common = ["--bind", "127.0.0.1", "--requirepass", self.password, "--appendonly", "yes", "--dir", self.folder]
        self.process = subprocess.Popen(
            [server_binary(), *common, *self._options], stdout=subprocess.DEVNULL, restore_signals=self._restore_signals
        )
        self.started = False
        while not self.started and self.process.poll() is None:
            time.sleep(0.05)
            with suppress(redis.ConnectionError):
                self.started = self.client.ping()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Cable:
    """A TCP relay that can be cut, so that nothing passes and nothing is refused."""

    def __init__(self, port):
        self.whole = True
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, args=(port,), daemon=True).start()

    def _accept(self, port):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError), source, sink:
            while data := source.recv(65536):
                if self.whole:
                    sink.sendall(data)
