import argparse
from functools import partial

from feedspider.cli import base


class Command(base.Command):
    """Keep the feeds fresh, and record their new entries.

    Runs until it is stopped. Any number of pollers can share a store, also beside crawls.
    """

    examples = ("poll", "poll --once --force", "poll --tier fast --every 10m")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--once", action="store_true", help="poll what is due, then end")
        parser.add_argument("--force", action="store_true", help="make every feed due now")
        parser.add_argument("--tier", default="", help="only these of fast, known, extra")
        parser.add_argument("--every", default="", metavar="TIME", help="a fixed schedule, such as 30m")
        parser.add_argument("--processes", metavar="N", help="run this many, and restart any that dies")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.config import checked, duration
        from feedspider.engine.launch import run_spider
        from feedspider.engine.processes import run_in_processes
        from feedspider.spiders.poll import PollSpider, tiers_named
        from feedspider.store.timetable import Timetable

        tiers, every = tiers_named(opts.tier), checked("--every", opts.every, duration) if opts.every else None
        self.say_if_empty()
        if opts.force or every:
            for tier in tiers:
                Timetable(self.store).bring_forward(tier, 0 if opts.force else every or 0)
        self.store.close()
        work = partial(run_spider, self.settings, PollSpider, once=opts.once, tier=opts.tier, every=opts.every)
        self.exitcode = run_in_processes(work, opts.processes, ends=opts.once)
