import argparse
import time
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from feedspider import command
from feedspider.errors import WrongCall
from feedspider.output.terminal import plural, say

if TYPE_CHECKING:
    from feedspider.read.lists.rows import BadRow

_FEED_FILTERS = ("status", "kind", "language", "titled", "since", "tier", "search")


class Command(command.Command):
    """Write the catalogue's feeds, or each site's outcome.

    By default it lists working feeds (active, stale, undated and empty), without comment feeds.
    Filters take comma-separated values. `--everything --format jsonl` is a whole copy, which `add` reads.
    """

    examples = (
        "export -o feeds.opml",
        "export --group edu --language en --since 1d -o new.csv",
        "export --sites -o sites.csv",
    )

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        command.add_output_options(parser)
        parser.add_argument("--sites", action="store_true", help="each site's outcome, in place of the feeds")
        command.add_feed_filters(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.decide.verdicts import SITE_FIELDS
        from feedspider.model.feeds import FIELDS
        from feedspider.output.files import format_name, replacing, write_sorted
        from feedspider.output.formats import BY_NAME, FOLDERS
        from feedspider.read.lists.reading import Purpose, read_arguments
        from feedspider.store.catalogue import Catalogue
        from feedspider.web.groups import names
        from feedspider.web.places import place_of

        name = format_name(opts.format, opts.output, "txt")
        self._wanted, self._left_out = command.feed_filter(opts), Counter[str]()
        self._rejected: list[BadRow] = []
        command.refuse_to_overwrite(opts.output, opts.files or [])
        listed = read_arguments(opts.files or [], Purpose.SITES, say, opts.column, rejected=self._rejected)
        self._only: dict[str, set[str]] = {}  # each site of the list, with the names that it has there
        for row in listed:
            self._only.setdefault(place_of(row.url).site, set()).add(row.name)
        if opts.sites and (
            unfit := ["OPML"] * (name == "opml") + [f"--{each}" for each in _FEED_FILTERS if getattr(opts, each)]
        ):
            raise WrongCall(f"{unfit[0]} is for feeds, and cannot be used with --sites")
        rows = self._sites(opts) if opts.sites else self._feeds(opts, name == "jsonl")
        folders = [folder for folder in FOLDERS if not self._wanted.groups or folder in names(self._wanted.groups)]
        is_empty = not Catalogue(self.store).size()
        with replacing(opts.output) as file:
            written = write_sorted(rows, BY_NAME[name](SITE_FIELDS if opts.sites else FIELDS, folders), file)
        if not written and is_empty:
            command.say_catalogue_is_empty()
        elif opts.output or not written:
            say(
                f"{plural(written, 'site' if opts.sites else 'feed')} written"
                + (f" to {opts.output}." if opts.output else ".")
            )
        if self._left_out:
            reasons = ", ".join(f"{reason} {number:,}" for reason, number in sorted(self._left_out.items()))
            how = "" if opts.sites else ", or choose with --status and --kind"
            say(f"Left out: {reasons}. To get them, add --everything{how}.")

    def _feeds(self, opts: argparse.Namespace, jsonl: bool) -> Iterator[dict[str, Any]]:
        from feedspider.store.catalogue import Catalogue
        from feedspider.store.copies import copy_of
        from feedspider.store.sites import Sites

        catalogue, now = Catalogue(self.store), time.time()
        ids = {feed.id for row in Sites(self.store).rows(self._only, True) for feed in row.feeds}
        for feed, stored in catalogue.all():
            if (self._only and feed.id not in ids) or not self._wanted.matches(feed, now):
                continue
            if reason := self._wanted.left_out(feed):
                self._left_out[reason] += 1
            else:
                yield feed.fields(now) | copy_of(stored) if jsonl and opts.everything else feed.fields(now)

    def _sites(self, opts: argparse.Namespace) -> Iterator[dict[str, Any]]:
        from feedspider.decide.verdicts import NO_ADDRESS, NOT_VISITED, SiteRow
        from feedspider.store.sites import Sites

        sites = Sites(self.store)
        for row in sites.rows(self._only, True) if self._only else sites.all():
            if not self._wanted.takes_owner(row.groups, row.organization):
                continue
            if row.outcome == NOT_VISITED and not (row.is_seed or self._only or opts.everything):
                self._left_out["linked but not visited"] += 1
            else:
                for name in self._only.get(row.site, {""}):
                    yield row.fields() | {"organization": name or row.organization}
        for cell, name, where in self._rejected:
            if self._wanted.takes_owner(0, name):
                yield SiteRow(cell, NO_ADDRESS, where, 0, organization=name).fields()
