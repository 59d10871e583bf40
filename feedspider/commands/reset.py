import argparse

from feedspider import command
from feedspider.errors import FeedspiderError
from feedspider.output.terminal import say


class Command(command.Command):
    """Forget what was visited, so as to crawl again.

    The queue and the sites' outcomes go. The catalogue, the entries and the seeds' names stay.
    """

    examples = ("reset",)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.store.activity import Activity
        from feedspider.store.frontier import Frontier

        if crawling := [each["name"] for each in Activity(self.store).workers() if each["job"] not in ("poll", "add")]:
            raise FeedspiderError(f"a crawl is running ({', '.join(crawling)}); stop it first")
        Frontier(self.store).reset()
        say("The crawl is forgotten. The catalogue is as it was.")
