import argparse
from typing import TYPE_CHECKING

from feedspider.cli import base, options
from feedspider.errors import WrongCall
from feedspider.terminal import plural, program, result, say

if TYPE_CHECKING:
    from feedspider.model.answers import Failed
    from feedspider.read.lists.rows import Row


class Command(base.Command):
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
        options.add_page(parser)
        options.add_column(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.read.lists.columns import Purpose
        from feedspider.read.lists.reading import read_arguments
        from feedspider.store.copies import CopyFile
        from feedspider.store.records import Records

        if not args:
            raise WrongCall("name a feed's address, or a file of them")
        copies = {arg: copy for arg in args if (copy := CopyFile.open(arg, say))}
        rows = read_arguments(
            [arg for arg in args if arg not in copies], Purpose.SITES if opts.page else Purpose.FEEDS, say, opts.column
        )
        for name, copy in copies.items():
            restored = Records(self.store).restore(copy.feeds(self.store.groups))
            say(f"{name}: {plural(restored, 'feed')} restored, {copy.read - restored:,} here already.")
            self.exitcode |= bool(copy.damaged)
        if rows:
            self._verify(list({row.url: row for row in rows}.values()), opts.tier or "", opts.page)

    def _verify(self, rows: list["Row"], tier: str, as_page: bool) -> None:
        from feedspider.engine.launch import run_spider
        from feedspider.spiders.add import AddSpider, over_http
        from feedspider.store.connection import chunks
        from feedspider.store.records import Records

        records, working, failed = Records(self.store), set(), 0
        spider = run_spider(self.settings, AddSpider, rows=rows, tier=tier, as_page=as_page)
        for chunk in chunks(rows, 500):
            for row, feed in zip(chunk, records.at_each([row.url for row in chunk]), strict=True):
                if not feed or not feed.works:
                    failed += 1
                    why = spider.failures.get(row.url) or spider.failures.get(over_http(row.url))
                    say(f"{row.url}: {_explained(why)}")
                elif feed.id not in working:
                    working.add(feed.id)
                    result(feed.url)
        if as_page:
            if working or len(rows) > 1:
                say(f"{plural(len(working), 'page')} followed; {failed:,} failed.")
            self.exitcode |= not working
            return
        new, given = spider.run.tally.totals["feeds"], plural(len(rows), "address", "addresses")
        say(f"{plural(len(working), 'working feed')} ({new:,} new) from {given}; {failed:,} failed.")
        self.exitcode |= not working


def _explained(failed: "Failed | None") -> str:
    from feedspider.model.failures import PASSING, POSTPONED, Failure

    later = f"`{program()} poll` will try it again later, and `add` at once"
    if not failed:
        return f"not tried yet; {later}"
    cause = f"{failed.failure} ({failed.status})" if failed.status >= 400 else str(failed.failure)
    if failed.failure in PASSING or failed.failure in POSTPONED:
        return f"{cause}; {later}"
    return (
        f"{cause}; if it is a site, try `{program()} find`; to follow a page, add --page"
        if failed.failure is Failure.NOT_FEED
        else cause
    )
