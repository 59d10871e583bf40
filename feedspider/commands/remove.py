import argparse
import time

from feedspider import command
from feedspider.errors import WrongCall
from feedspider.output.terminal import plural, say


class Command(command.Command):
    """Take feeds out of the catalogue for good.

    Takes addresses, ids and lists, as `add` does. No crawl brings a removed feed back; `add` does.
    """

    usage = "FILE|URL|ID..."
    takes_arguments = True
    examples = ("remove https://example.org/feed/",)

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        command.add_column_option(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.decide.admission import Sighting, unverified_feed
        from feedspider.read.lists.reading import Purpose, read_arguments
        from feedspider.store.admit import admit
        from feedspider.store.catalogue import Catalogue

        if not args:
            raise WrongCall("name a feed's address, or a file of them")
        catalogue, now = Catalogue(self.store), int(time.time())
        ids = {arg for arg in args if catalogue.get(arg)}
        for row in read_arguments([arg for arg in args if arg not in ids], Purpose.FEEDS, say, opts.column):
            if feed := catalogue.at(row.url):
                ids.add(feed.id)
            else:
                seen = Sighting(row.url, [], "", "")
                admit(self.store, unverified_feed(seen, "removed", "", now), seen, {}, now)
                say(f"{row.url} was not in the catalogue, and will be kept out of it.")
        for each in ids:
            catalogue.change(each, lambda feed: setattr(feed, "state", "removed"))
        say(f"{plural(len(ids), 'feed')} removed.")
