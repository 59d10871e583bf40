"""The base of this project's Scrapy commands: one-line errors, true exit statuses, and options that several share."""

import argparse
import os
import sys
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from scrapy.commands import ScrapyCommand, ScrapyHelpFormatter
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from feedspider.errors import FeedspiderError, WrongCall
from feedspider.output.terminal import program, say

if TYPE_CHECKING:
    from feedspider.selection import FeedFilter
    from feedspider.store.connection import Store


class _Help(ScrapyHelpFormatter, argparse.RawDescriptionHelpFormatter):
    pass


class Command(ScrapyCommand):
    """The first line of a subclass's docstring is its summary, and the rest its help."""

    requires_crawler_process = False
    settings: Settings
    usage: ClassVar[str] = ""
    examples: ClassVar[tuple[str, ...]] = ()
    takes_arguments: ClassVar[bool] = False

    def syntax(self) -> str:
        return f"{self.usage} [options]".strip()

    def short_desc(self) -> str:
        return (self.__doc__ or "").partition("\n")[0].rstrip(".")

    def long_desc(self) -> str:
        text = "\n".join(line.strip() for line in (self.__doc__ or "").strip().split("\n"))
        return text + "\n\nFor example:\n" + "\n".join(f"  {program()} {example}" for example in self.examples)

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.formatter_class = _Help
        parser.error = self._refuse  # type: ignore[method-assign]
        self.add_own_options(parser)
        super().add_options(parser)

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        pass

    def _refuse(self, message: str) -> Any:
        say(f"feedspider: {message}")
        sys.exit(2)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
        try:
            if unknown := [arg for arg in args if (arg.startswith("-") and arg != "-") or not self.takes_arguments]:
                raise WrongCall(f"unexpected argument {unknown[0]}; see --help")
            _refuse_misspelt(opts.set)
            self.execute(args, opts)
            sys.stdout.flush()
        except FeedspiderError as error:
            say(f"feedspider: {error}")
            self.exitcode = error.exit_status
        except UsageError as error:
            self._refuse(str(error))
        except BrokenPipeError:  # the reader, such as head, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            self.exitcode = 130

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        raise NotImplementedError

    @cached_property
    def store(self) -> "Store":
        from feedspider.store.connection import Store

        return Store(self.settings)


def _refuse_misspelt(assignments: list[str]) -> None:
    """A time limit or a blocklist that is silently ignored does harm."""
    from scrapy.settings import default_settings

    from feedspider.config import SETTING_NAMES

    known = [*SETTING_NAMES, *dir(default_settings)]
    for name in (assignment.partition("=")[0] for assignment in assignments):
        if name not in known and name.upper().startswith(("FEEDSPIDER_", "CLOSESPIDER_", "DOWNLOAD_")):
            hint = "".join(f"; did you mean {match}?" for match in get_close_matches(name.upper(), known, 1))
            raise WrongCall(f"there is no setting {name}{hint}")


def say_catalogue_is_empty() -> None:
    say(
        "The catalogue is empty. "
        f"Fill it with `{program()} crawl GROUP`, `{program()} find SITE` or `{program()} add FEED`."
    )


def refuse_to_overwrite(output: str | None, inputs: list[str]) -> None:
    if output and any(
        Path(name).expanduser().resolve() == Path(output).expanduser().resolve() for name in inputs if name != "-"
    ):
        raise WrongCall(f"{output} is also the list to read; write to another file")


def add_column_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--column", default="", metavar="NAME", help="the column of addresses, if a table has several")


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write to this file, in the format that its suffix names"
    )
    parser.add_argument(
        "--format", type=str.lower, choices=("opml", "csv", "json", "jsonl", "txt"), help="txt unless -o says otherwise"
    )


def add_feed_filters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--everything", action="store_true", help="leave nothing out but what the filters exclude")
    parser.add_argument("--from", dest="files", action="append", metavar="FILE", help="only the sites of this list")
    add_column_option(parser)
    parser.add_argument("--group", metavar="NAME", help="only these groups")
    parser.add_argument("--organization", "--organisation", metavar="TEXT", help="only names that contain this")
    parser.add_argument("--search", metavar="WORDS", help="all of these in the title, description or categories")
    parser.add_argument("--status", help="active, stale, undated, empty, dead, retired, unverified, removed")
    parser.add_argument("--kind", help="posts, comments, podcast, events")
    parser.add_argument("--language", metavar="CODE", help="such as en or sv")
    parser.add_argument(
        "--titled", nargs="?", const="yes", choices=("yes", "no"), help="whether entries have meaningful titles"
    )
    parser.add_argument("--tier", help="fast, known, extra")
    parser.add_argument(
        "--since", metavar="WHEN", help="first seen since a date or time (UTC), or within an age such as 7d"
    )


def feed_filter(opts: argparse.Namespace) -> "FeedFilter":
    from feedspider.selection import FeedFilter

    names = ("group", "organization", "status", "kind", "language", "tier", "since", "search", "everything")
    return FeedFilter.of(titled=opts.titled and opts.titled == "yes", **{name: getattr(opts, name) for name in names})
