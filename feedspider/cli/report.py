import argparse
import json

from feedspider.cli import base
from feedspider.terminal import say


class Command(base.Command):
    """Show what has been found, by host and by group."""

    examples = ("report", "report --html report.html")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="as JSON")
        parser.add_argument(
            "--html", metavar="FILE", help="as one page with charts and searchable tables of the feeds and the sites"
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.output.report import print_report
        from feedspider.queries.report import report_of

        if opts.html:
            from feedspider.output.files import replacing
            from feedspider.output.page import render
            from feedspider.output.page_data import PageData

            with replacing(opts.html) as file:
                data = PageData(self.store.groups.now.narrowest_first())
                report = report_of(self.store, data.add_feed, data.add_site)
                file.write(render(report, data))
            say(f"Written to {opts.html}.")
        else:
            report = report_of(self.store)
        if opts.json:
            print(json.dumps(report, indent=2))
        elif not opts.html:
            print_report(report)
        if not report["total"]:
            self.say_if_empty()
