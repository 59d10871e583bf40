import argparse
import sys
import time
from functools import lru_cache

from feedspider import command
from feedspider.errors import StoreDown
from feedspider.output.terminal import say


class Command(command.Command):
    """Print new entries as JSON Lines, the oldest first.

    Entries are recorded while `poll` runs. What a feed held when it was first verified is not among them.
    """

    examples = ("entries --since 24h --group gov", "entries --follow | python my_script.py")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--since", metavar="WHEN", help="seen since a date or time (UTC), or within an age such as 24h"
        )
        parser.add_argument("--group", metavar="NAME", help="only from feeds of these groups")
        parser.add_argument("--updates", action="store_true", help="also known entries whose title or text has changed")
        parser.add_argument("-f", "--follow", action="store_true", help="then wait for more")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.selection import group_mask, moment
        from feedspider.store.archive import Archive
        from feedspider.store.catalogue import Catalogue
        from feedspider.store.entries import Entries

        mask = group_mask(opts.group)
        cursor = (max(int(moment(opts.since) * 1000) - 1, 0), 2**63) if opts.since else (0, 0)
        catalogue, archive, entries = Catalogue(self.store), Archive(self.store), Entries(self.store)
        if not catalogue.size():
            command.say_catalogue_is_empty()

        @lru_cache(100_000)
        def is_wanted(feed_id: bytes) -> bool:
            feed = catalogue.get(feed_id.decode())
            return bool(feed and feed.groups & mask)

        waiting = False
        while True:
            try:
                entries.publish_overdue()  # in case no poller is left to do so
                for position, text in archive.read(cursor):
                    is_hidden = not opts.updates and b',"correction":true,' in text
                    if not is_hidden and (not mask or is_wanted(text.split(b'"', 4)[3])):
                        sys.stdout.buffer.write(text + b"\n")
                    cursor = position
                sys.stdout.buffer.flush()
                if not opts.follow:
                    return
                waiting = False
                while not entries.after(cursor, block=5):
                    entries.publish_overdue()
            except StoreDown as error:
                if not opts.follow:
                    raise
                if not waiting:
                    say(f"{error}; waiting for it")
                waiting = True
                time.sleep(1)
