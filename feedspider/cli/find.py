import argparse
import time
from collections import Counter
from typing import TYPE_CHECKING

from feedspider.cli import base, options
from feedspider.errors import WrongCall
from feedspider.terminal import plural, program, say

if TYPE_CHECKING:
    from feedspider.model.rows import SiteSummary
    from feedspider.model.seeds import Seed

_SITES_EXPLAINED = 20


class Command(base.Command):
    """Find the feeds of some sites, and of their subdomains.

    Sites that have answered a crawl within 30 days are answered from the catalogue.
    As plain text on standard output, feeds are printed as they are found.
    """

    usage = "SITE... | --from FILE"
    takes_arguments = True
    examples = ("find nasa.gov", "find --from agencies.csv -o feeds.opml")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        options.add_site_lists(parser, "a site list; - is standard input")
        parser.add_argument("--max-pages", metavar="N", help="pages per site (50)")
        parser.add_argument("--thorough", action="store_true", help="read each site up to its cap, with no early stop")
        parser.add_argument("--again", action="store_true", help="look afresh at sites that have been visited")
        parser.add_argument(
            "--substitutes",
            action="store_true",
            help="where a site has no feed, follow its news sitemap or its list of articles",
        )
        options.add_output(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.engine.launch import run_spider
        from feedspider.model.groups import ALL
        from feedspider.model.rows import FEED_FIELDS, feed_row
        from feedspider.output.files import format_name, replacing, write_sorted
        from feedspider.output.findings import Findings
        from feedspider.output.formats import BY_NAME
        from feedspider.read.lists.seeds import read_seeds
        from feedspider.spiders.find import FindSpider, view_of_find

        if not args and not opts.files:
            raise WrongCall("name a site, or a list of them with --from FILE")
        form = format_name(opts.format, opts.output, "txt")
        options.refuse_to_overwrite(opts.output, args + opts.files)
        view, seeds = view_of_find(opts.max_pages, opts.thorough), read_seeds(args + opts.files, ALL, say, opts.column)
        started = int(time.time())
        with replacing(opts.output) as file:
            self._forget_visits(seeds, opts.again)
            findings = Findings(self.store, seeds, prints=form == "txt" and not opts.output)
            spider = run_spider(
                self.settings,
                FindSpider,
                seeds=seeds,
                view=view,
                on_feed=findings.note_new,
                with_substitutes=opts.substitutes,
            )
            sites, feeds = findings.final()
            if not findings.prints:
                writer = BY_NAME[form](FEED_FIELDS, self.store.groups.now.narrowest_first())
                write_sorted((feed_row(feed, time.time()) for feed in feeds), writer, file)
        _explain(sites, len(feeds), opts.files)
        _say_what_can_be_followed(sites)
        _say_how_old(sites, started if spider.run.tally.totals["requests"] else time.time())
        if opts.output:
            say(f"{plural(len(feeds), 'feed')} written to {opts.output}.")
        if spider.reason != "finished":
            say("Stopped before the end, so the list is partial. The same command goes on from here.")
            self.exitcode = int(spider.reason == "shutdown")

    def _forget_visits(self, seeds: list["Seed"], every_one: bool) -> None:
        from feedspider.actions.visits import forget
        from feedspider.decide.visits import is_no_answer
        from feedspider.queries.sites import Summaries

        sites = list(dict.fromkeys(seed.site for seed in seeds))
        if not every_one:
            known = Summaries(self.store).of(sites, with_subdomains=True)
            sites = [site.site for site in known if is_no_answer(site, time.time())]
        forget(self.store, sites)


def _say_what_can_be_followed(sites: list["SiteSummary"]) -> None:
    offered = [site for site in sites if site.substitute]
    followed = [site for site in offered if any(feed.url == site.substitute and feed.works for feed in site.feeds)]
    if followed:
        say(f"{plural(len(followed), 'site')} with no feed followed by a substitute: {program()} export --substitutes")
    if left := len(offered) - len(followed):
        say(f"{plural(left, 'site')} with no feed can be followed by a news page or sitemap: add --substitutes.")


def _say_how_old(sites: list["SiteSummary"], started: float) -> None:
    if earlier := [site.visited for site in sites if site.visited < started and site.pages]:
        which = "This answer is" if len(sites) == 1 else f"The answers for {plural(len(earlier), 'site')} are"
        when = time.strftime(", on %Y-%m-%d", time.localtime(min(earlier))) if min(earlier) else ""
        say(f"{which} from an earlier visit{when}{' or later' * (len(earlier) > 1)}. To look afresh, add --again.")


def _explain(sites: list["SiteSummary"], feeds: int, files: list[str]) -> None:
    if len(sites) <= _SITES_EXPLAINED:
        for site in sites:
            say("; ".join(filter(None, (f"{site.site}: {_result_of(site)}", site.detail))))
        return
    outcomes = Counter(site.outcome for site in sites).most_common()
    say(
        f"{plural(feeds, 'feed')} on {plural(len(sites), 'site')}: "
        + ", ".join(f"{name} {n:,}" for name, n in outcomes)
        + "."
    )
    lists = "".join(f" --from {name}" for name in files if name != "-")
    say(f"For each site's outcome: {program()} export --sites{lists} -o sites.csv")


def _result_of(site: "SiteSummary") -> str:
    if site.listed:
        return plural(len(site.listed), "feed")
    return "no feeds" if site.outcome == "none" else site.outcome
