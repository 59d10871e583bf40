import argparse
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from feedspider import command
from feedspider.output.terminal import plural, say

if TYPE_CHECKING:
    from feedspider.model.feeds import Listing


class Command(command.Command):
    """Fetch feeds now, and print the entries that they hold.

    Takes addresses, ids and lists of feeds. With none, it reads the catalogue's feeds, as far as the filters allow.
    It records nothing, and an address need not be in the catalogue.
    """

    usage = "[URL|ID|FILE...]"
    takes_arguments = True
    examples = ("read https://example.org/feed.xml", "read --group edu --search physics --pages 20 -o corpus.jsonl")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--pages", default="1", metavar="N", help="go back through older posts, to N pages a feed")
        parser.add_argument("-o", "--output", metavar="FILE", help="write to this file")
        parser.add_argument("--format", type=str.lower, choices=("jsonl",), help="jsonl")
        command.add_feed_filters(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        import msgspec

        from feedspider.config import checked, count
        from feedspider.engine.launch import run_spider
        from feedspider.output.files import replacing
        from feedspider.spiders.read import ReadSpider

        pages = checked("--pages", opts.pages, count)
        feeds = iter(self._named(args, opts.column)) if args else self._selected(opts)
        with replacing(opts.output) as file:

            def write(row: object) -> None:
                file.write(msgspec.json.encode(row).decode() + "\n")
                file.flush()

            spider = run_spider(self.settings, ReadSpider, feeds=feeds, pages=pages, write=write)
        entries = plural(spider.entries, "entry", "entries")
        say(f"{entries} from {plural(spider.feeds_read, 'feed')}; {spider.feeds_failed:,} failed.")
        self.exitcode = int(bool(spider.feeds_failed) and not spider.feeds_read)

    def _named(self, args: list[str], column: str) -> list["Listing"]:
        from msgspec.structs import replace

        from feedspider.model.feeds import Listing
        from feedspider.read.lists.reading import Purpose, read_arguments
        from feedspider.store.catalogue import Catalogue

        catalogue = Catalogue(self.store)
        by_id = {arg: feed for arg in args if (feed := catalogue.get(arg))}
        feeds: list[Listing] = list(by_id.values())
        for row in read_arguments([arg for arg in args if arg not in by_id], Purpose.FEEDS, say, column):
            feeds.append(replace(catalogue.at(row.url) or Listing("", row.url), url=row.url))
        return list({feed.url: replace(feed, by_hand=True) for feed in feeds}.values())

    def _selected(self, opts: argparse.Namespace) -> Iterator["Listing"]:
        from feedspider.store.catalogue import Catalogue

        wanted, now = command.feed_filter(opts), time.time()
        feeds = (feed for feed, _ in Catalogue(self.store).all())
        return (feed for feed in feeds if wanted.matches(feed, now) and not wanted.left_out(feed))
