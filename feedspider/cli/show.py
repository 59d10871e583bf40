import argparse
import json

from feedspider.cli import base
from feedspider.errors import FeedspiderError, WrongCall
from feedspider.terminal import program


class Command(base.Command):
    """Show all that is known of a feed or a site."""

    usage = "URL|ID"
    takes_arguments = True
    examples = ("show https://example.org/feed/", "show example.org --json")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="as JSON")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.model.feeds import Feed
        from feedspider.output.details import print_facts
        from feedspider.queries import details
        from feedspider.queries.lookup import look_up

        if len(args) != 1:
            raise WrongCall("name one feed or site")
        if not (found := look_up(self.store, args[0])):
            raise FeedspiderError(f"nothing is known of {args[0]}; try `{program()} find {args[0]}`")
        facts = details.of_feed(self.store, found) if isinstance(found, Feed) else details.of_site(found)
        if opts.json:
            print(json.dumps(facts, indent=2, ensure_ascii=False))
        else:
            print_facts(facts)
