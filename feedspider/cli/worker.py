import argparse
from functools import partial

from feedspider.cli import base
from feedspider.terminal import program, say


class Command(base.Command):
    """Crawl what is queued, and wait for more.

    Workers share nothing but Redis, and can join and leave at any time.
    Give them work with `seed`, or with `lpush GROUP:start_urls URL` in Redis.
    """

    examples = ("worker --groups edu,gov --processes 2", "worker --max-pages 20 -a exclude=archive")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--groups", default="all", metavar="A,B", help="the groups to share its time between (all)")
        parser.add_argument("--processes", metavar="N", help="run this many, and restart any that dies")
        parser.add_argument("--max-pages", metavar="N", help="pages per site (50)")
        parser.add_argument("--thorough", action="store_true", help="read each site up to its cap")
        parser.add_argument(
            "-a", dest="rules", action="append", default=[], metavar="NAME=VALUE", help="a cap or a rule, as for crawl"
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.config import items
        from feedspider.engine.launch import run_spider
        from feedspider.engine.processes import run_in_processes
        from feedspider.spiders.worker import WorkerSpider

        arguments = {"groups": opts.groups, "max_pages": opts.max_pages, "thorough": opts.thorough}
        arguments |= base.assignments("-a", opts.rules)
        # A wrong argument or a missing Redis is reported once, and not by each process.
        WorkerSpider(**arguments)
        self.take_up_own_groups(arguments["groups"])
        for name in items(arguments["groups"]):
            self.store.groups.now.named(name)
        self.store.close()
        work = partial(run_spider, self.settings, WorkerSpider, **arguments)
        self.exitcode = run_in_processes(work, opts.processes, ends=False)
        say(f"Nothing is lost: workers go on from here. Next: {program()} export -o feeds.opml")
