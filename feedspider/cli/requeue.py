import argparse

from feedspider.cli import base
from feedspider.terminal import plural, result, say


class Command(base.Command):
    """Queue again the addresses that were set aside for crashing their workers."""

    examples = ("requeue --list", "requeue")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--list", action="store_true", help="only list them")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.store.frontier import Frontier

        frontier = Frontier(self.store)
        for address in frontier.set_aside():
            result(address)
        if not opts.list:
            say(f"{plural(frontier.requeue(), 'job')} queued again.")
