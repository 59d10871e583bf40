import argparse
from typing import TYPE_CHECKING

from feedspider.cli import base
from feedspider.errors import FeedspiderError, WrongCall
from feedspider.terminal import plural, program, say

if TYPE_CHECKING:
    from feedspider.model.feeds import Listing


class Command(base.Command):
    """Have a running poller fetch a feed, or a site's feeds, now."""

    usage = "URL|ID..."
    takes_arguments = True
    examples = ("ping https://example.org/feed/", "ping example.org")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.store.activity import Activity
        from feedspider.store.frontier import Frontier

        if not args:
            raise WrongCall("name a feed or a site")
        feeds = [feed for arg in args for feed in self._feeds_at(arg)]
        Frontier(self.store).ping(feeds)
        is_polling = any(worker["job"] == "poll" for worker in Activity(self.store).workers())
        say(
            f"{plural(len(feeds), 'feed')} to be polled "
            + ("now." if is_polling else f"as soon as `{program()} poll` runs.")
        )

    def _feeds_at(self, text: str) -> list["Listing"]:
        from feedspider.model.feeds import Feed, State
        from feedspider.queries.lookup import look_up

        found = look_up(self.store, text)
        if isinstance(found, Feed):
            feeds: list[Listing] = (
                [found] if found.polling and found.state not in (State.REMOVED, State.ARCHIVED) else []
            )
        else:
            feeds = [feed for feed in found.feeds if feed.tier] if found else []
        if not feeds:
            raise FeedspiderError(
                f"the catalogue has no feed to poll at {text}; try `{program()} add` or `{program()} find`"
            )
        return feeds
