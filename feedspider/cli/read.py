import argparse
import time
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from feedspider import terminal
from feedspider.cli import base, options
from feedspider.errors import WrongCall
from feedspider.terminal import plural, say

if TYPE_CHECKING:
    from feedspider.model.feeds import Listing
    from feedspider.model.rows import Row


class Command(base.Command):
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
        parser.add_argument(
            "--format", type=str.lower, choices=("jsonl", "atom"), help="jsonl, or atom if -o ends in .atom or .xml"
        )
        options.add_page(parser)
        options.add_feed_filters(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.config import checked, count
        from feedspider.engine.launch import run_spider
        from feedspider.output.entries import AtomEntries, JsonEntries
        from feedspider.output.files import replacing
        from feedspider.spiders.read import ReadSpider

        pages = checked("--pages", opts.pages, count)
        options.refuse_to_overwrite(opts.output, args + opts.files)
        if opts.page and not args:
            raise WrongCall("--page needs the address of a page or a sitemap")
        named = self._named(args, opts.column, opts.page)
        feeds = iter(named) if args else self._selected(opts)
        is_atom = opts.format == "atom" or (not opts.format and (opts.output or "").lower().endswith((".atom", ".xml")))
        source = named[0].url if len(named) == 1 else repr((args, opts.files, options.feed_filters(opts)))
        with replacing(opts.output) as file:
            writer = AtomEntries(file, source, time.time()) if is_atom else JsonEntries(file)

            def write(rows: list["Row"]) -> None:
                terminal.show_live("")
                writer.write(rows)
                file.flush()

            spider = run_spider(self.settings, ReadSpider, feeds=feeds, pages=pages, write=write)
            writer.close()
        entries = plural(spider.entries, "entry", "entries")
        if spider.feeds_read or len(named) != 1:  # a lone failure has had its line
            say(f"{entries} from {plural(spider.feeds_read, 'feed')}; {spider.feeds_failed:,} failed.")
        if spider.reason != "finished":
            say("Stopped before the end, so this is not all.")
        self.exitcode = int(spider.reason == "shutdown" or (bool(spider.feeds_failed) and not spider.feeds_read))

    def _named(self, args: list[str], column: str, as_page: bool) -> list["Listing"]:
        from msgspec.structs import replace

        from feedspider.decide.credit import labelled
        from feedspider.model.feeds import PAGE, Listing
        from feedspider.read.lists.columns import Purpose
        from feedspider.read.lists.reading import read_arguments
        from feedspider.store.records import Records
        from feedspider.web.places import place_of

        records = Records(self.store)
        by_id = {arg: feed for arg in args if (feed := records.listing(arg))}
        feeds = list(by_id.values())
        for row in read_arguments(
            [arg for arg in args if arg not in by_id], Purpose.SITES if as_page else Purpose.FEEDS, say, column
        ):
            stranger = labelled(Listing("", row.url, sites=(place_of(row.url).site,)), {}, self.store.groups.now)
            feed = replace(records.at(row.url) or stranger, url=row.url)
            feeds.append(replace(feed, format=PAGE) if as_page else feed)
        return list({feed.url: replace(feed, by_hand=True) for feed in feeds}.values())

    def _selected(self, opts: argparse.Namespace) -> Iterator["Listing"]:
        from feedspider.queries.feeds import selected
        from feedspider.queries.selection import FeedFilter

        self.say_if_empty()
        self.take_up_own_groups(opts.group)
        filters = options.feed_filters(opts)
        filters["substitutes"] = opts.substitutes or None  # they are read like any feed
        wanted = FeedFilter.of(self.store.groups.now, **filters)
        return (feed for feed, _ in selected(self.store, wanted, opts.files, opts.column, Counter()))
