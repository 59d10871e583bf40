import argparse
import json
import sys
import time

from feedspider.cli import base


class Command(base.Command):
    """Show what is happening now: workers, queues, errors, polling and Redis."""

    examples = ("status", "status --watch", "status --json")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="as JSON; with --watch, a line each time")
        parser.add_argument("--watch", action="store_true", help="again every two seconds")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.output.status import print_status
        from feedspider.queries.status import status_of

        while True:
            status = status_of(self.store)
            if opts.json:
                print(json.dumps(status, indent=None if opts.watch else 2), flush=True)
            else:
                if opts.watch:
                    print("\x1b[H\x1b[2J" if sys.stdout.isatty() else "\n", end="")
                print_status(status)
            if not opts.watch:
                break
            time.sleep(2)
        if not status["records"] and not status["workers"] and not status["links"]["stored"]:
            self.say_if_empty()
