import argparse

from feedspider.cli import base, options
from feedspider.errors import WrongCall
from feedspider.terminal import plural, say


class Command(base.Command):
    """Write the catalogue's feeds, or each site's outcome.

    By default it lists working feeds (active, stale, undated and empty), without comment and topic feeds.
    Filters take comma-separated values. `--everything --format jsonl` is a whole copy, which `add` reads.
    """

    examples = (
        "export -o feeds.opml",
        "export --group edu --language en --since 1d -o new.csv",
        "export --sites -o sites.csv",
    )

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        options.add_output(parser)
        parser.add_argument("--sites", action="store_true", help="each site's outcome, in place of the feeds")
        options.add_feed_filters(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.model.feeds import PAGE, SITEMAP
        from feedspider.model.rows import FEED_FIELDS, SITE_FIELDS
        from feedspider.output.files import format_name, replacing, write_sorted
        from feedspider.output.formats import BY_NAME
        from feedspider.queries.selection import groups_named

        name = format_name(opts.format, opts.output, "txt")
        options.refuse_to_overwrite(opts.output, opts.files)
        if (opts.sites or opts.substitutes) and name == "opml":
            raise WrongCall(f"OPML is for feeds, and cannot be used with --{'sites' if opts.sites else 'substitutes'}")
        self.take_up_own_groups(opts.group)
        selection = options.feed_filters(opts)
        selection.update(sites=opts.files, column=opts.column, ordered=False)
        if opts.sites:
            rows = self.catalogue.sites(**selection)
        else:
            rows = self.catalogue.feeds(records=opts.everything and name == "jsonl", **selection)
        if name == "opml":  # no reader could subscribe to them
            rows = (row for row in rows if row["format"] not in (PAGE, SITEMAP))
        chosen = groups_named(opts.group, self.store.groups.now)
        folders = [group for group in self.store.groups.now.narrowest_first() if not chosen or group in chosen]
        with replacing(opts.output) as file:
            written = write_sorted(rows, BY_NAME[name](SITE_FIELDS if opts.sites else FEED_FIELDS, folders), file)
        self._sum_up(written, opts)

    def _sum_up(self, written: int, opts: argparse.Namespace) -> None:
        what = plural(written, "site" if opts.sites else "feed")
        if written and opts.output:
            say(f"{what} written to {opts.output}.")
        elif not written and not self.say_if_empty():
            say(f"{what} written.")
        if left_out := self.catalogue.left_out:
            reasons = ", ".join(f"{reason} {number:,}" for reason, number in sorted(left_out.items()))
            how = "" if opts.sites else ", or choose with --status, --kind and --substitutes"
            say(f"Left out: {reasons}. To get them, add --everything{how}.")
