import argparse
import json

from feedspider import command
from feedspider.errors import FeedspiderError, WrongCall
from feedspider.output.terminal import program


class Command(command.Command):
    """Show all that is known of a feed or a site."""

    usage = "URL|ID"
    takes_arguments = True
    examples = ("show https://example.org/feed/", "show example.org --json")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="as JSON")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.output import details
        from feedspider.store.activity import Activity
        from feedspider.store.lookup import look_up

        if len(args) != 1:
            raise WrongCall("name one feed or site")
        feed, site = look_up(self.store, args[0])
        if feed:
            facts = details.of_feed(feed, Activity(self.store).due(feed))
        elif site:
            facts = details.of_site(site)
        else:
            raise FeedspiderError(f"nothing is known of {args[0]}; try `{program()} find {args[0]}`")
        if opts.json:
            print(json.dumps(facts, indent=2, ensure_ascii=False))
        else:
            details.print_facts(facts)
