import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from feedspider import command
from feedspider.errors import WrongCall
from feedspider.output.terminal import plural, say

if TYPE_CHECKING:
    from feedspider.feeds.record import Listing
    from feedspider.lists.rows import BadRow

_FEED_FILTERS = ("status", "kind", "language", "titled", "since", "tier")


def _choices(option: str, text: str | None, allowed: Sequence[str]) -> set[str]:
    chosen = {part.strip().lower() for part in (text or "").split(",") if part.strip()}
    if unknown := sorted(chosen - set(allowed)):
        raise WrongCall(f"{option} has no value {unknown[0]!r}; the values are {', '.join(allowed)}")
    return chosen


class Command(command.Command):
    """Write the catalogue's feeds, or each site's outcome.

    By default it lists working feeds (active, stale and empty), without comment feeds.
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
        parser.add_argument("--everything", action="store_true", help="leave nothing out but what the filters exclude")
        parser.add_argument("--from", dest="files", action="append", metavar="FILE", help="only the sites of this list")
        command.add_column_option(parser)
        parser.add_argument("--group", metavar="NAME", help="only these groups")
        parser.add_argument("--organization", "--organisation", metavar="TEXT", help="only names that contain this")
        parser.add_argument("--status", help="active, stale, empty, dead, retired, unverified, removed")
        parser.add_argument("--kind", help="posts, comments, podcast, events")
        parser.add_argument("--language", metavar="CODE", help="such as en or sv")
        parser.add_argument(
            "--titled", nargs="?", const="yes", choices=("yes", "no"), help="whether entries have meaningful titles"
        )
        parser.add_argument("--tier", help="fast, known, extra")
        parser.add_argument(
            "--since", metavar="WHEN", help="first seen since a date or time (UTC), or within an age such as 7d"
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from feedspider.crawling.outcomes import SITE_FIELDS
        from feedspider.feeds.record import FIELDS
        from feedspider.lists.reading import Purpose, read_arguments
        from feedspider.output.files import format_name, replacing, write_sorted
        from feedspider.output.formats import BY_NAME, FOLDERS
        from feedspider.store.catalogue import Catalogue
        from feedspider.web.groups import names
        from feedspider.web.places import place_of

        name = format_name(opts.format, opts.output, "txt")
        self._mask, self._left_out = command.group_mask(opts.group), Counter[str]()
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
        rows = self._sites(opts) if opts.sites else self._feeds(opts, self._filter(opts), name == "jsonl")
        folders = [folder for folder in FOLDERS if not self._mask or folder in names(self._mask)]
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

    def _is_wanted(self, opts: argparse.Namespace, groups: int, organization: str) -> bool:
        in_group = not self._mask or groups & self._mask
        return bool(in_group) and (not opts.organization or opts.organization.casefold() in organization.casefold())

    def _filter(self, opts: argparse.Namespace) -> Callable[["Listing", str], bool]:
        from feedspider.feeds.record import KINDS, STATUSES, TIERS

        statuses, kinds = _choices("--status", opts.status, STATUSES), _choices("--kind", opts.kind, KINDS)
        tiers, since = _choices("--tier", opts.tier, TIERS), command.moment(opts.since) if opts.since else 0
        languages = {
            code.strip().lower().replace("_", "-").partition("-")[0] for code in (opts.language or "").split(",")
        } - {""}
        if wrong := sorted(code for code in languages if not (code.isalpha() and 2 <= len(code) <= 3)):
            raise WrongCall(f"--language takes codes such as en or sv, not {wrong[0]!r}")

        def passes(feed: "Listing", status: str) -> bool:
            if not (
                self._is_wanted(opts, feed.groups, feed.organization)
                and feed.first_seen >= int(since)
                and (not statuses or status in statuses)
                and (not kinds or feed.kind in kinds)
                and (not languages or feed.language in languages)
                and (not tiers or feed.tier in tiers)
                and (not opts.titled or feed.titled == (opts.titled == "yes"))
            ):
                return False
            reason = (
                status if not statuses and not feed.works else "comment feeds" * (not kinds and feed.kind == "comments")
            )
            if reason and not opts.everything:
                self._left_out[reason] += 1
            return opts.everything or not reason

        return passes

    def _feeds(
        self, opts: argparse.Namespace, passes: Callable[["Listing", str], bool], jsonl: bool
    ) -> Iterator[dict[str, Any]]:
        from feedspider.store.catalogue import Catalogue
        from feedspider.store.copies import copy_of
        from feedspider.store.sites import Sites

        catalogue, now = Catalogue(self.store), time.time()
        ids = {feed.id for row in Sites(self.store).rows(self._only, True) for feed in row.feeds}
        for feed, stored in catalogue.all():
            if (not self._only or feed.id in ids) and passes(feed, feed.status(now)):
                yield feed.fields(now) | copy_of(stored) if jsonl and opts.everything else feed.fields(now)

    def _sites(self, opts: argparse.Namespace) -> Iterator[dict[str, Any]]:
        from feedspider.crawling.outcomes import NO_ADDRESS, NOT_VISITED, SiteRow
        from feedspider.store.sites import Sites

        sites = Sites(self.store)
        for row in sites.rows(self._only, True) if self._only else sites.all():
            if not self._is_wanted(opts, row.groups, row.organization):
                continue
            if row.outcome == NOT_VISITED and not (row.is_seed or self._only or opts.everything):
                self._left_out["linked but not visited"] += 1
            else:
                for name in self._only.get(row.site, {""}):
                    yield row.fields() | {"organization": name or row.organization}
        for cell, name, where in self._rejected:
            if self._is_wanted(opts, 0, name):
                yield SiteRow(cell, NO_ADDRESS, where, 0, organization=name).fields()
