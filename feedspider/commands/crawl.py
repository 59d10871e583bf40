import argparse

from scrapy.commands import BaseRunSpiderCommand

from feedspider import command
from feedspider.errors import WrongCall
from feedspider.output.terminal import program


class Command(command.Command, BaseRunSpiderCommand):
    """Crawl a group until it has nothing left.

    Groups: blogspot, wordpress, typepad, edu, gov, mil, org, com, news; all; custom.
    Ctrl-C stops it, and the same command goes on from there.

    Arguments, each given with -a; lists are comma-separated:
    seeds=             files or site addresses, in place of the bundled ones
    hubs=              pages to crawl only for their outward links
    max_pages=         pages per site (50)
    max_domain_pages=  pages per domain, unless it is a seed's (1000)
    include=           only addresses that contain any of these
    require=           only addresses that contain all of these
    exclude=           no addresses that contain any of these
    column=            the seed file's column of addresses, if it has several
    """

    usage = "GROUP"
    takes_arguments = True
    examples = ("crawl edu -s CLOSESPIDER_TIMEOUT=300", "crawl gov -a seeds=agencies.csv -a max_pages=20 -O feeds.csv")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--max-pages", metavar="N", help="the same as -a max_pages=N")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from scrapy.spiderloader import get_spider_loader

        from feedspider.engine.launch import run_spider
        from feedspider.web.groups import GROUPS, group_named

        if len(args) != 1:
            raise WrongCall(f"name one group: {', '.join(GROUPS)}")
        if "." in args[0].lstrip("."):
            raise WrongCall(f"{args[0]} is not a group; for a site or a list of them, use `{program()} find`")
        if opts.max_pages is not None:
            opts.spargs["max_pages"] = opts.max_pages
        loader = get_spider_loader(self.settings)
        name = args[0] if args[0] in loader.list() else group_named(args[0]).name
        run_spider(self.settings, loader.load(name), **opts.spargs)  # type: ignore[type-var]
