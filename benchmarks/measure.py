"""Running the product and taking its cost."""

import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from feedspider.config import Config
from feedspider.store.opening import open_store

# A child's peak memory starts from its parent's, so a small process stands in between and reports it.
_REPORT = """import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
os.write(int(sys.argv[1]), f"{status} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}".encode())"""


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


class Installation:
    def __init__(self, folder):
        self.folder = Path(folder)
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("FEEDSPIDER_", "REDIS_"))
        }
        self.env = inherited | {"FEEDSPIDER_DATA_DIR": str(folder), "SCRAPY_SETTINGS_MODULE": "feedspider.defaults"}

    def store(self):
        return open_store(Config.of({}, {"FEEDSPIDER_DATA_DIR": str(self.folder)}))

    def command(self, line):
        return [sys.executable, "-m", "feedspider", *shlex.split(line)]

    def start(self, line, before=()):
        return subprocess.Popen(
            [*before, *self.command(line)], env=self.env, cwd=self.folder, stderr=subprocess.DEVNULL
        )

    def cost(self, line, before=()):
        """`line` is a command of the product's, or a whole command line as a list."""
        reading, writing = os.pipe()
        command = [
            *before,
            sys.executable,
            "-ISc",
            _REPORT,
            str(writing),
            *(self.command(line) if isinstance(line, str) else line),
        ]
        start = time.monotonic()
        done = subprocess.run(
            command,
            env=self.env,
            cwd=self.folder,
            pass_fds=[writing],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        seconds = time.monotonic() - start
        os.close(writing)
        with os.fdopen(reading) as report:
            status, cpu, peak = map(float, report.read().split())
        if status:
            raise RuntimeError(f"{line} failed: {done.stderr[-500:]}")
        return Cost(seconds, cpu, peak / (1e6 if sys.platform == "darwin" else 1e3))


@contextmanager
def installation():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            yield Installation(folder)
        finally:
            with suppress(OSError):
                os.kill(int(Path(folder, "redis", "pid").read_text()), signal.SIGKILL)


def until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.1)
