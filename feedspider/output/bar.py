"""The progress of a long read, on standard error."""

import time

from feedspider import terminal

_WIDTH = 20


class Bar:
    def __init__(self, name: str, total: int, seconds_between_lines: float) -> None:
        """`total` is in bytes, or 0 if it is not known."""
        self._name, self._total, self._gap, self._printed = name, total, seconds_between_lines, time.monotonic()

    def show(self, done: int, more: str) -> None:
        filled = min(done * _WIDTH // self._total, _WIDTH) if self._total else 0
        bar = f"[{'#' * filled:-<{_WIDTH}}] {done / self._total:.0%}" if self._total else f"{done / 1e6:,.0f} MB"
        line = f"{bar} | {more} | {self._name}"
        if terminal.is_live():
            terminal.show_live(line)
        elif time.monotonic() - self._printed >= self._gap:
            self._printed = time.monotonic()
            terminal.say(line)
