import argparse

from feedspider import command
from feedspider.errors import FeedspiderError, WrongCall
from feedspider.output.terminal import plural, program, say


class Command(command.Command):
    """Have a running poller fetch a feed, or a site's feeds, now."""

    usage = "URL|ID..."
    takes_arguments = True
    examples = ("ping https://example.org/feed/", "ping example.org")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.store.activity import Activity
        from feedspider.store.frontier import Frontier
        from feedspider.store.lookup import look_up

        if not args:
            raise WrongCall("name a feed or a site")
        feeds = []
        for arg in args:
            feed, site = look_up(self.store, arg)
            found = [
                each
                for each in ([feed] if feed else site.feeds if site else [])
                if each.format and each.state != "removed"
            ]
            if not (found := [each for each in found if feed or each.tier]):
                raise FeedspiderError(
                    f"the catalogue has no feed to poll at {arg}; try `{program()} add` or `{program()} find`"
                )
            feeds += found
        Frontier(self.store).ping(feeds)
        running = any(worker["job"] == "poll" for worker in Activity(self.store).workers())
        say(
            f"{plural(len(feeds), 'feed')} to be polled "
            + ("now." if running else f"as soon as `{program()} poll` runs.")
        )
