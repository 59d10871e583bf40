import argparse
import time
from collections import Counter
from typing import Any

from feedspider import command
from feedspider.errors import WrongCall
from feedspider.output.terminal import plural, program, result, say

_SITES_EXPLAINED = 20


class Command(command.Command):
    """Find the feeds of some sites, and of their subdomains.

    Sites that have been crawled before are answered from the catalogue.
    As plain text on standard output, feeds are printed as they are found.
    """

    usage = "SITE... | --from FILE"
    takes_arguments = True
    examples = ("find nasa.gov", "find --from agencies.csv -o feeds.opml")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--from", dest="files", action="append", default=[], metavar="FILE", help="a site list; - is standard input"
        )
        parser.add_argument("--max-pages", metavar="N", help="pages per site (50)")
        command.add_column_option(parser)
        command.add_output_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.config import checked, count
        from feedspider.engine.launch import run_spider
        from feedspider.model.feeds import FIELDS
        from feedspider.output.files import format_name, replacing, write_sorted
        from feedspider.output.formats import BY_NAME
        from feedspider.read.lists.seeds import read_seeds
        from feedspider.spiders.find import FindSpider
        from feedspider.store.catalogue import Catalogue
        from feedspider.store.sites import Sites
        from feedspider.web.places import lineage, place_of, place_of_site
        from feedspider.work import View

        if not args and not opts.files:
            raise WrongCall("name a site, or a list of them with --from FILE")
        form = format_name(opts.format, opts.output, "txt")
        command.refuse_to_overwrite(opts.output, args + opts.files)
        view = View(scoped=True)
        if opts.max_pages is not None:
            view.max_pages = checked("--max-pages", opts.max_pages, count)
        seeds = read_seeds(args + opts.files, 0, say, opts.column)
        sites, streaming = Sites(self.store), form == "txt" and not opts.output
        known = list(sites.rows((seed.site for seed in seeds), with_subdomains=True))
        scope = {row.site for row in known} | {place_of(url).site for row in known for url in row.moved_to}
        printed: set[str] = set()

        def show(feed_id: str, url: str) -> None:
            if streaming and feed_id not in printed:
                printed.add(feed_id)
                result(url)

        def found(item: dict[str, Any]) -> None:
            # A stranger's feed in a sidebar is not these sites'.
            credited = feed.sites if streaming and (feed := Catalogue(self.store).get(item["id"])) else []
            if any(scope.intersection(lineage(site, place_of_site(site).domain)) for site in credited):
                show(item["id"], item["url"])

        with replacing(opts.output) as file:
            for feed in (feed for row in known for feed in row.listed):
                show(feed.id, feed.url)
            spider = run_spider(self.settings, FindSpider, seeds=seeds, view=view, on_feed=found)
            rows = list(sites.rows(seed.site for seed in seeds))
            feeds, now = {feed.id: feed for row in rows for feed in row.listed}, time.time()
            for feed in feeds.values():
                show(feed.id, feed.url)
            if not streaming:
                write_sorted((feed.fields(now) for feed in feeds.values()), BY_NAME[form](FIELDS), file)
        if len(rows) <= _SITES_EXPLAINED:
            for row in rows:
                what = (
                    plural(len(row.listed), "feed")
                    if row.listed
                    else "no feeds"
                    if row.outcome == "none"
                    else row.outcome
                )
                say(f"{row.site}: {what}" + (f"; {row.detail}" if row.detail else ""))
        else:
            outcomes = ", ".join(
                f"{name} {number:,}" for name, number in Counter(row.outcome for row in rows).most_common()
            )
            say(f"{plural(len(feeds), 'feed')} on {plural(len(rows), 'site')}: {outcomes}.")
            lists = "".join(f" --from {name}" for name in opts.files if name != "-")
            say(f"For each site's outcome: {program()} export --sites{lists} -o sites.csv")
        if opts.output:
            say(f"{plural(len(feeds), 'feed')} written to {opts.output}.")
        if spider.reason != "finished":
            say("Stopped before the end, so the list is partial. The same command goes on from here.")
            self.exitcode = int(spider.reason == "shutdown")
