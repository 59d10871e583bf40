import argparse
from typing import TYPE_CHECKING

from feedspider import command
from feedspider.errors import WrongCall
from feedspider.output.terminal import plural, program, result, say

if TYPE_CHECKING:
    from feedspider.read.lists.rows import Row


class Command(command.Command):
    """Put feeds in the catalogue by hand.

    Takes addresses and lists of them: OPML, text, CSV, JSON or a workbook; - is standard input.
    Each is verified and deduplicated before this returns. It fails if none of them works.
    A copy made by `export --everything --format jsonl` is restored as it was, and nothing is fetched.
    """

    usage = "FILE|URL..."
    takes_arguments = True
    examples = ("add subscriptions.opml", "add https://example.org/alerts.atom --tier fast")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--tier", type=str.lower, choices=("fast", "known", "extra"), help="how often to poll them (known)"
        )
        command.add_column_option(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.read.lists.reading import Purpose, read_arguments
        from feedspider.store.catalogue import Catalogue
        from feedspider.store.copies import CopyFile

        if not args:
            raise WrongCall("name a feed's address, or a file of them")
        copies = {arg: copy for arg in args if (copy := CopyFile.open(arg, say))}
        rows = read_arguments([arg for arg in args if arg not in copies], Purpose.FEEDS, say, opts.column)
        for name, copy in copies.items():
            restored = Catalogue(self.store).restore(copy)
            say(f"{name}: {plural(restored, 'feed')} restored, {copy.read - restored:,} here already.")
            self.exitcode |= bool(copy.damaged)
        if rows:
            self._verify(list({row.url: row for row in rows}.values()), opts.tier or "")

    def _verify(self, rows: list["Row"], tier: str) -> None:
        from feedspider.engine.launch import run_spider
        from feedspider.spiders.add import AddSpider
        from feedspider.store.catalogue import Catalogue
        from feedspider.store.connection import chunks
        from feedspider.web.replies import PASSING, POSTPONED, Failure

        catalogue, working, failed = Catalogue(self.store), set(), 0
        spider = run_spider(self.settings, AddSpider, rows=rows, tier=tier)
        for chunk in chunks(rows, 500):
            for row, feed in zip(chunk, catalogue.at_each([row.url for row in chunk]), strict=True):
                if feed and feed.works:
                    if feed.id not in working:
                        working.add(feed.id)
                        result(feed.url)
                    continue
                reply = spider.failed.get(row.url) or spider.failed.get("http" + row.url[5:])
                why = f"{reply.failure}" + f" ({reply.status})" * (reply.status >= 400) if reply else "not tried yet"
                if not reply or reply.failure in PASSING or reply.failure in POSTPONED:
                    why += f"; `{program()} poll` will try it again later, and `add` at once"
                elif reply.failure is Failure.NOT_FEED:
                    why += f"; if it is a site, try `{program()} find`"
                failed += 1
                say(f"{row.url}: {why}")
        new = spider.run.totals["feeds"]
        say(
            f"{plural(len(working), 'working feed')} ({new:,} new) "
            f"from {plural(len(rows), 'address', 'addresses')}; {failed:,} failed."
        )
        self.exitcode |= not working
