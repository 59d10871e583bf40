import argparse
from typing import TYPE_CHECKING

from feedspider.cli import base
from feedspider.errors import WrongCall
from feedspider.terminal import program

if TYPE_CHECKING:
    from scrapy import Spider


class Command(base.Command):
    """Crawl a group until it has nothing left.

    Groups: blogspot, wordpress, typepad, edu, gov, mil, org, com, news, other; all; custom; and your own.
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
        parser.add_argument("-a", dest="arguments", action="append", default=[], metavar="NAME=VALUE", help="see above")
        parser.add_argument("--max-pages", metavar="N", help="the same as -a max_pages=N")
        parser.add_argument("-o", "--output", action="append", metavar="FILE", help="add the new feeds to this file")
        parser.add_argument("-O", "--overwrite-output", action="append", metavar="FILE", help="write them to this file")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from scrapy.spiderloader import get_spider_loader

        from feedspider.engine.launch import run_spider

        try:
            loader = get_spider_loader(self.settings)
        except ImportError as error:
            raise WrongCall(f"SPIDER_MODULES cannot be loaded: {error}") from None
        spider = loader.load(_chosen(args, loader.list()))
        arguments = base.assignments("-a", opts.arguments)
        if opts.max_pages is not None:
            arguments["max_pages"] = opts.max_pages
        if opts.output or opts.overwrite_output:
            self._export_to(spider, opts)
        run_spider(self.settings, spider, **arguments)

    def _export_to(self, spider: "type[Spider]", opts: argparse.Namespace) -> None:
        from scrapy.exceptions import UsageError
        from scrapy.utils.conf import feed_process_params_from_cli

        with_its_formats = self.settings.copy()
        spider.update_settings(with_its_formats)
        try:
            feeds = feed_process_params_from_cli(with_its_formats, opts.output, overwrite_output=opts.overwrite_output)
        except UsageError as error:
            raise WrongCall(str(error)) from None
        self.settings.set("FEEDS", feeds, "cmdline")


def _chosen(args: list[str], spiders: list[str]) -> str:
    groups = ", ".join(sorted(set(spiders) - {"poll", "worker"}))
    if len(args) != 1:
        raise WrongCall(f"name one group: {groups}")
    name = args[0] if args[0] in spiders else args[0].lower().lstrip(".")
    if name in spiders:
        return name
    if "." in name:
        raise WrongCall(f"{args[0]} is not a group; for a site or a list of them, use `{program()} find`")
    raise WrongCall(f"there is no group {args[0]!r}; the groups are {groups}")
