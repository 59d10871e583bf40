import argparse
from pathlib import Path

from feedspider.cli import base
from feedspider.errors import WrongCall
from feedspider.terminal import plural, program, say


class Command(base.Command):
    """Find feeds in web archives.

    Takes WARC files, plain or gzipped, and WACZ files: paths, addresses, or - for standard input.
    What they name is then verified on the live web. With no file, it verifies what earlier imports have left.
    """

    usage = "[FILE|URL...]"
    takes_arguments = True
    examples = ("import crawl.warc.gz", "import *.warc.gz --offline --processes 4")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--offline", action="store_true", help="verify nothing; candidates wait for a later run")
        parser.add_argument("--group", metavar="NAME", help="the group that the feeds join, besides their own")
        parser.add_argument("--processes", default="1", metavar="N", help="read with this many")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.cli.archives import Archives, counted, is_address
        from feedspider.config import checked, count
        from feedspider.queries.selection import groups_named

        processes = checked("--processes", opts.processes, count)
        if opts.offline and not args:
            raise WrongCall("name a WARC or WACZ file")
        for arg in args:
            if arg != "-" and not is_address(arg) and not Path(arg).expanduser().exists():
                raise WrongCall(f"{arg}: no such file")
        self.take_up_own_groups(opts.group)
        archives = Archives(self.store, groups_named(opts.group, self.store.groups.now), processes)
        for arg in args:
            archives.read(arg)
        counts, self.exitcode = archives.counts, int(archives.has_failed)
        if archives.has_failed and not counts:
            return
        if args:
            say(f"Read: {counted(counts)}.")
        if counts["too large"]:
            say(f"{plural(counts['too large'], 'record')} skipped as too large.")
        if opts.offline:
            say(f"The candidates wait for `{program()} import`, `worker` or `poll`.")
        else:
            self._verify()

    def _verify(self) -> None:
        from feedspider.engine.launch import run_spider
        from feedspider.spiders.verify import VerifySpider

        spider = run_spider(self.settings, VerifySpider)
        say(f"{plural(spider.run.tally.totals['feeds'], 'new live feed')}. Next: {program()} export -o feeds.opml")
        if spider.reason != "finished":
            say(f"Stopped before the end. `{program()} import` goes on from here.")
