import json
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings

from feedspider.config import Config
from feedspider.store.opening import open_store
from tests.localweb.server import Web

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


@pytest.fixture(autouse=True)
def _no_settings_of_the_user(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("FEEDSPIDER_", "SCRAPY_")) or name == "REDIS_URL" or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def web():
    yield (server := Web())
    server.stop()


class Product:
    """The real command line, on a store and a web of its own."""

    def __init__(self, folder, web):
        self.folder, self.data, self._started = folder, folder / "data", []
        own = {"FEEDSPIDER_DATA_DIR": str(self.data), "FEEDSPIDER_LINGER": "20", "FEEDSPIDER_LEASE_SECONDS": "3"}
        self.env = os.environ | web.environment() | own | {"SCRAPY_SETTINGS_MODULE": "feedspider.defaults"}
        self.program = [sys.executable, "-m", "feedspider"]

    def start(self, line, **options):
        words = shlex.split(line)
        delay = (
            ["-s", "DOWNLOAD_DELAY=0"] if words and "DOWNLOAD_DELAY" not in line and options.pop("fast", True) else []
        )
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        options = streams | {"cwd": self.folder, "env": self.env} | options
        self._started.append(process := subprocess.Popen([*self.program, *words, *delay], **options))
        return process

    def __call__(self, line, status=0, stdin="", **options):
        process = self.start(line, **options)
        out, err = process.communicate(stdin, timeout=120)
        assert process.returncode == status, err
        assert "Traceback" not in err
        return subprocess.CompletedProcess(line, status, out, err)

    def rows(self, line):
        return [json.loads(text) for text in self(line).stdout.split("\n") if text]

    def feeds(self, options=""):
        return {feed["url"]: feed for feed in self.rows(f"export --format jsonl {options}")}

    def sites(self, options=""):
        return {site["site"]: site for site in self.rows(f"export --sites --format jsonl {options}")}

    def json(self, line):
        return json.loads(self(line + " --json").stdout)

    def store(self):
        names = ("FEEDSPIDER_DATA_DIR", "FEEDSPIDER_LINGER", "REDIS_URL", "FEEDSPIDER_PREFIX")
        return open_store(Config.of({}, {name: self.env.get(name) for name in names}))

    def redis_pid(self):
        return int((self.data / "redis" / "pid").read_text())

    def close(self):
        for process in self._started:
            process.kill()
            process.communicate() if not (process.stdin and process.stdin.closed) else process.wait()
        with suppress(OSError, ValueError):
            os.kill(self.redis_pid(), signal.SIGTERM)


@pytest.fixture
def fs(tmp_path, web):
    yield (product := Product(tmp_path, web))
    product.close()


@pytest.fixture
def other(tmp_path, web):
    """A second installation, with another store."""
    (folder := tmp_path / "other").mkdir()
    yield (product := Product(folder, web))
    product.close()


@pytest.fixture
def store(fs):
    yield (opened := fs.store())
    opened.close()


@pytest.fixture
def root():
    return Path(__file__).parent.parent
