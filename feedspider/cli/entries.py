import argparse
import sys

from feedspider.cli import base


class Command(base.Command):
    """Print new entries as JSON Lines, the oldest first.

    Entries are recorded while `poll` runs. What a feed held when it was first verified is not among them.
    """

    examples = ("entries --since 24h --group gov", "entries --follow | python my_script.py")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--since", metavar="WHEN", help="seen since a date or time (UTC), or within an age such as 24h"
        )
        parser.add_argument("--after", metavar="CURSOR", help="exactly those that follow the entry with this cursor")
        parser.add_argument("--every-feed", action="store_true", help="a story once for each feed that carries it")
        parser.add_argument("--group", metavar="NAME", help="only from feeds of these groups")
        parser.add_argument("--updates", action="store_true", help="also known entries whose title or text has changed")
        parser.add_argument("-f", "--follow", action="store_true", help="then wait for more")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        import msgspec

        self.take_up_own_groups(opts.group)
        rows = self.catalogue.entries(
            opts.after,
            opts.follow,
            since=opts.since,
            group=opts.group,
            updates=opts.updates,
            every_feed=opts.every_feed,
        )
        self.say_if_empty()
        for row in rows:
            sys.stdout.buffer.write(msgspec.json.encode(row) + b"\n")
            if opts.follow:
                sys.stdout.buffer.flush()
