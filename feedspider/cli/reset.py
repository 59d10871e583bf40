import argparse

from feedspider.cli import base, options
from feedspider.errors import FeedspiderError
from feedspider.terminal import plural, say


class Command(base.Command):
    """Forget what was visited, so as to crawl again.

    The queue and the outcomes go, of the sites that you name or of all.
    The catalogue, the entries and the seeds' names stay.
    """

    usage = "[SITE...] [--from FILE]"
    takes_arguments = True
    examples = ("reset nasa.gov", "reset")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        options.add_site_lists(parser, "a site list; - is standard input")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if args or opts.files:
            self._forget(args + opts.files, opts.column)
        else:
            self._forget_all()

    def _forget(self, arguments: list[str], column: str) -> None:
        from feedspider.actions.visits import forget
        from feedspider.model.groups import ALL
        from feedspider.read.lists.seeds import read_seeds

        sites = {seed.site for seed in read_seeds(arguments, ALL, say, column)}
        forgotten = forget(self.store, sites)
        unknown = f"; {len(sites - forgotten):,} had not been visited" if sites - forgotten else ""
        say(f"{plural(len(forgotten), 'site')} forgotten{unknown}. The catalogue is as it was.")

    def _forget_all(self) -> None:
        from feedspider.store.activity import Activity
        from feedspider.store.frontier import Frontier
        from feedspider.store.sites import Sites
        from feedspider.store.views import Views

        workers = Activity(self.store).workers()
        if crawling := [each["name"] for each in workers if each["job"] not in ("poll", "add", "read", "import")]:
            raise FeedspiderError(f"a crawl is running ({', '.join(crawling)}); stop it first")
        Frontier(self.store).requeue()
        Views(self.store).drop_crawls()
        Sites(self.store).forget_all()
        say("The crawl is forgotten. The catalogue is as it was.")
