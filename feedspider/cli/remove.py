import argparse
import time

from feedspider.cli import base, options
from feedspider.errors import WrongCall
from feedspider.terminal import plural, say


class Command(base.Command):
    """Take feeds out of the catalogue for good.

    Takes addresses, ids and lists, as `add` does. No crawl brings a removed feed back; `add` does.
    """

    usage = "FILE|URL|ID..."
    takes_arguments = True
    examples = ("remove https://example.org/feed/",)

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        options.add_column(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.actions.admit import record_unverified, remove
        from feedspider.model.feeds import Sighting, State
        from feedspider.read.lists.columns import Purpose
        from feedspider.read.lists.reading import read_arguments
        from feedspider.store.records import Records

        if not args:
            raise WrongCall("name a feed's address, or a file of them")
        records = Records(self.store)
        ids = {arg for arg in args if records.get(arg)}
        for row in read_arguments([arg for arg in args if arg not in ids], Purpose.FEEDS, say, opts.column):
            if feed := records.at(row.url):
                ids.add(feed.id)
            else:
                record_unverified(self.store, Sighting(row.url, state=State.REMOVED), int(time.time()))
                say(f"{row.url} was not in the catalogue, and will be kept out of it.")
        for each in ids:
            remove(self.store, each)
        say(f"{plural(len(ids), 'feed')} removed.")
