import argparse

from feedspider.cli import base, options
from feedspider.errors import WrongCall
from feedspider.terminal import plural, program, say


class Command(base.Command):
    """Queue sites for the workers.

    Takes site addresses and site lists; - is standard input.
    With --group alone, it queues that group's bundled seeds and the hubs.
    """

    usage = "[FILE|URL...]"
    takes_arguments = True
    examples = ("seed agencies.csv --group gov", "seed --group edu")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--group", metavar="NAME", help="the group that they join, besides those of their addresses"
        )
        options.add_column(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.actions.plant import plant
        from feedspider.read.lists.seeds import read_seeds, starter_hubs, starter_seeds

        if not args and not opts.group:
            raise WrongCall("name sites or a file of them, or a --group for its bundled seeds")
        self.take_up_own_groups(opts.group)
        group = self.store.groups.now.named(opts.group or "all")
        seeds = read_seeds(args, group, say, opts.column) if args else starter_seeds(group) + starter_hubs()
        plant(self.store, seeds)
        say(f"{plural(len(seeds), 'site')} queued. Next: {program()} worker --groups {group.name}")
