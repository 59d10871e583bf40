import argparse
from typing import TYPE_CHECKING

from feedspider.cli import base, options
from feedspider.errors import WrongCall
from feedspider.terminal import plural, say

if TYPE_CHECKING:
    from feedspider.model.feeds import Listing


class Command(base.Command):
    """Take feeds out of the catalogue for good.

    Takes feeds' addresses and ids, sites, and lists of them. No crawl brings a removed feed back; `add` does.
    """

    usage = "FILE|URL|SITE|ID..."
    takes_arguments = True
    examples = ("remove https://example.org/feed/", "remove example.org")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        options.add_column(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.actions.remove import remove
        from feedspider.read.lists.columns import Purpose
        from feedspider.read.lists.reading import read_arguments
        from feedspider.store.records import Records

        if not args:
            raise WrongCall("name a feed or a site, or a file of them")
        by_id = {arg: feed for arg in args if (feed := Records(self.store).get(arg))}
        rows = read_arguments([arg for arg in args if arg not in by_id], Purpose.FEEDS, say, opts.column)
        feeds = {
            feed.id: feed for feed in (*by_id.values(), *(feed for row in rows for feed in self._meant_by(row.url)))
        }
        removed = sum(remove(self.store, feed) for feed in feeds.values())
        earlier = f"; {len(feeds) - removed:,} had been removed before" if removed < len(feeds) else ""
        say(f"{plural(removed, 'feed')} removed{earlier}.")

    def _meant_by(self, url: str) -> list["Listing"]:
        from feedspider.actions.remove import keep_out, remove_copy
        from feedspider.queries.lookup import feeds_of_site
        from feedspider.store.records import Records

        feed, of_site = Records(self.store).at(url), feeds_of_site(self.store, url)
        if of_site is not None:
            if not of_site:
                say(f"{url} has no feeds in the catalogue. To keep a site out of it, use FEEDSPIDER_BLOCKLIST.")
            return of_site
        if not feed:
            keep_out(self.store, url)
            say(f"{url} was not in the catalogue, and will be kept out of it.")
        elif remove_copy(self.store, feed, url):
            say(f"{url} was a copy of {feed.url}, which stays. The copy will be kept out.")
        else:
            return [feed]
        return []
