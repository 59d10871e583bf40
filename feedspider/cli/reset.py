import argparse

from feedspider.cli import base
from feedspider.errors import FeedspiderError
from feedspider.terminal import say


class Command(base.Command):
    """Forget what was visited, so as to crawl again.

    The queue and the sites' outcomes go. The catalogue, the entries and the seeds' names stay.
    """

    examples = ("reset",)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.store.activity import Activity
        from feedspider.store.frontier import Frontier
        from feedspider.store.sites import Sites
        from feedspider.store.views import Views

        workers = Activity(self.store).workers()
        if crawling := [each["name"] for each in workers if each["job"] not in ("poll", "add", "read")]:
            raise FeedspiderError(f"a crawl is running ({', '.join(crawling)}); stop it first")
        Frontier(self.store).requeue()
        Views(self.store).drop_crawls()
        Sites(self.store).forget_all()
        say("The crawl is forgotten. The catalogue is as it was.")
