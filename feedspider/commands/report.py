import argparse
import json

from feedspider import command
from feedspider.output.terminal import say


class Command(command.Command):
    """Show what has been found, by host and by group."""

    examples = ("report", "report --html report.html")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="as JSON")
        parser.add_argument(
            "--html", metavar="FILE", help="as one page with charts and a searchable table of the feeds"
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.output.report import gather, print_report

        if opts.html:
            from feedspider.output.files import replacing
            from feedspider.output.page import FeedTable, render

            with replacing(opts.html) as file:
                report = gather(self.store, (feeds := FeedTable()).add)
                file.write(render(report, feeds))
            say(f"Written to {opts.html}.")
        else:
            report = gather(self.store)
        if opts.json:
            print(json.dumps(report, indent=2))
        elif not opts.html:
            print_report(report)
        if not report["total"]:
            command.say_catalogue_is_empty()
