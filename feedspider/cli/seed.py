import argparse

from feedspider.cli import base, options
from feedspider.errors import WrongCall
from feedspider.terminal import plural, program, say


class Command(base.Command):
    """Queue sites for the workers.

    Takes site addresses and site lists; - is standard input.
    With --group alone, it queues that group's bundled seeds and the hubs.
    With --common-crawl, it queues the hosts and feeds that Common Crawl knows in the group, or in the domains given.
    """

    usage = "[FILE|URL...]"
    takes_arguments = True
    examples = ("seed agencies.csv --group gov", "seed --group edu", "seed --common-crawl --group gov")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--group", metavar="NAME", help="the group that they join, besides those of their addresses"
        )
        options.add_column(parser)
        archive = parser.add_argument_group("from Common Crawl")
        archive.add_argument(
            "--common-crawl", nargs="?", const="", metavar="ID", help="read the index of this crawl (the newest)"
        )
        archive.add_argument("--limit", metavar="N", help="stop after this many sites; the next run goes on")
        archive.add_argument("--restart", action="store_true", help="do not go on where an earlier run stopped")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.actions.plant import plant
        from feedspider.read.lists.seeds import read_seeds, starter_hubs, starter_seeds

        if opts.common_crawl is None and (opts.limit is not None or opts.restart):
            raise WrongCall("--limit and --restart need --common-crawl")
        if not args and not opts.group and opts.common_crawl is None:
            raise WrongCall("name sites or a file of them, or a --group for its bundled seeds")
        self.take_up_own_groups(opts.group)
        group = self.store.groups.now.named(opts.group or "all")
        if opts.common_crawl is not None:
            from feedspider.cli.seed_common_crawl import seed_from_common_crawl

            seed_from_common_crawl(self.store, group, args, opts)
            return
        seeds = read_seeds(args, group, say, opts.column) if args else starter_seeds(group) + starter_hubs()
        plant(self.store, seeds)
        say(f"{plural(len(seeds), 'site')} queued. Next: {program()} worker --groups {group.name}")
