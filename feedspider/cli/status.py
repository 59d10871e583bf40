import argparse
import json
import sys
import time

from feedspider.cli import base
from feedspider.errors import WrongCall


class Command(base.Command):
    """Show what is happening now: workers, queues, errors, polling and Redis."""

    examples = ("status", "status --watch", "status --check")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="as JSON; with --watch, a line each time")
        parser.add_argument("--watch", action="store_true", help="again every two seconds")
        parser.add_argument("--check", action="store_true", help="only say what is wrong, and exit 1 if anything is")
        parser.add_argument("--prometheus", action="store_true", help="as metrics, for a textfile collector")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if opts.check + opts.prometheus + (opts.json or opts.watch) > 1:
            raise WrongCall("--check and --prometheus each go alone")
        if opts.check or opts.prometheus:
            self._for_a_monitor(opts.prometheus)
        else:
            self._show(opts)

    def _for_a_monitor(self, as_metrics: bool) -> None:
        from feedspider.queries.health import problems_in
        from feedspider.queries.status import status_of

        status = status_of(self.store)
        problems = problems_in(status, self.store.config)
        if as_metrics:
            from feedspider.output.metrics import metrics_text

            sys.stdout.write(metrics_text(status, len(problems)))
        else:
            print("\n".join(problems) or "OK")
            self.exitcode = int(bool(problems))

    def _show(self, opts: argparse.Namespace) -> None:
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
