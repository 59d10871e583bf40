"""Run the same work in several processes, and keep them alive."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from feedspider.config import checked, count
from feedspider.errors import FeedspiderError, WrongCall
from feedspider.terminal import say


def run_in_processes(work: Callable[[], object], processes: str | None, ends: bool) -> int:
    """Run `work` here; or in so many child processes, with another started for each that dies. Returns the exit status.

    If the work `ends`, a child that reports a failure is not replaced.
    """
    if processes is None:
        work()
        return 0
    return _Parent(work, ends).run(checked("--processes", processes, count))


class _Parent:
    def __init__(self, work: Callable[[], object], ends: bool) -> None:
        self._work, self._ends, self._stopping = work, ends, False
        self._children: dict[object, BaseProcess] = {}

    def run(self, number: int) -> int:
        signal.signal(signal.SIGINT, self._stop)
        signal.signal(signal.SIGTERM, self._stop)
        for _ in range(number):
            self._start_one()
        status = 0
        while self._children:
            for sentinel in wait([child.sentinel for child in self._children.values()]):
                status = max(status, self._after_end_of(self._children.pop(sentinel)))
        return status

    def _start_one(self) -> None:
        child = multiprocessing.get_context("fork").Process(target=_child, args=(self._work, os.getpid()))
        child.start()
        self._children[child.sentinel] = child

    def _stop(self, _number: int, _frame: object) -> None:
        self._stopping = True
        for child in self._children.values():
            child.terminate()

    def _after_end_of(self, child: BaseProcess) -> int:
        child.join()
        code = child.exitcode or 0
        if self._stopping or code == WrongCall.exit_status or (self._ends and code >= 0):
            return code
        say(f"Process {child.pid} ended with status {code}; starting another")
        time.sleep(1)
        if not self._stopping:
            self._start_one()
        return 0


def _child(work: Callable[[], object], parent: int) -> None:
    os.setpgrp()  # Ctrl-C reaches it through the parent, and so only once
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    try:
        work()
    except FeedspiderError as error:
        say(f"feedspider: {error}")
        sys.exit(error.exit_status)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)
