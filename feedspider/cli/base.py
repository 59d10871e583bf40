"""The base of the commands: settings, one-line errors and true exit statuses. Only those that crawl import Scrapy."""

import argparse
import os
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

from feedspider.errors import FeedspiderError, WrongCall
from feedspider.terminal import program, say

if TYPE_CHECKING:
    from scrapy.settings import Settings

    from feedspider.catalogue import Catalogue
    from feedspider.store.connection import Store


class Command:
    """The first line of a subclass's docstring is its summary, and the rest its help."""

    usage: ClassVar[str] = ""
    examples: ClassVar[tuple[str, ...]] = ()
    takes_arguments: ClassVar[bool] = False

    def __init__(self) -> None:
        self.exitcode = 0
        self.overrides: dict[str, Any] = {}  # the settings that the command line gives

    def syntax(self) -> str:
        return f"{self.usage} [options]".strip()

    def summary(self) -> str:
        return (self.__doc__ or "").partition("\n")[0].rstrip(".")

    def description(self) -> str:
        text = "\n".join(line.strip() for line in (self.__doc__ or "").strip().split("\n"))
        return text + "\n\nFor example:\n" + "\n".join(f"  {program()} {example}" for example in self.examples)

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.formatter_class = argparse.RawDescriptionHelpFormatter
        parser.error = _refuse  # type: ignore[method-assign]
        self.add_own_options(parser)
        shared = parser.add_argument_group("options of every command")
        shared.add_argument("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="a setting")
        shared.add_argument("-L", "--loglevel", type=str.upper, metavar="LEVEL", help="such as INFO (WARNING)")
        shared.add_argument("--logfile", metavar="FILE", help="write the log here, not to standard error")
        shared.add_argument("--nolog", action="store_true", help="no log, and no progress")
        shared.add_argument("--profile", metavar="FILE", help="write cProfile's figures here")
        shared.add_argument("--pidfile", metavar="FILE", help="write the process id here")

    def add_own_options(self, parser: argparse.ArgumentParser) -> None:
        pass

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
        try:
            self._take_options(args, opts)
            self.execute(args, opts)
            sys.stdout.flush()
        except FeedspiderError as error:
            say(f"feedspider: {error}")
            self.exitcode = error.exit_status
        except BrokenPipeError:  # the reader, such as head, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            self.exitcode = 130

    def _take_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if unknown := [arg for arg in args if (arg.startswith("-") and arg != "-") or not self.takes_arguments]:
            raise WrongCall(f"unexpected argument {unknown[0]}; see --help")
        self.overrides = assignments("-s", opts.set)
        _refuse_misspelt(list(self.overrides))
        logging = {"LOG_LEVEL": opts.loglevel, "LOG_FILE": opts.logfile, "LOG_ENABLED": False if opts.nolog else None}
        self.overrides |= {name: value for name, value in logging.items() if value is not None}
        if opts.pidfile:
            Path(opts.pidfile).write_text(f"{os.getpid()}\n")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        raise NotImplementedError

    @cached_property
    def settings(self) -> "Settings":
        from scrapy.utils.project import get_project_settings

        settings = get_project_settings()
        settings.setdict(self.overrides, "cmdline")
        return settings

    @cached_property
    def catalogue(self) -> "Catalogue":
        from feedspider.catalogue import Catalogue

        return Catalogue(self.overrides)

    @property
    def store(self) -> "Store":
        return self.catalogue.store

    def take_up_own_groups(self, names: str | None) -> None:
        """A user's own group can be named before its spider has ever run."""
        known = {*self.store.groups.now.by_name, "all", ""}
        if not known.issuperset(name.strip().lower().lstrip(".") for name in (names or "").split(",")):
            from feedspider.spiders.own import establish_own_groups

            establish_own_groups(self.store, self.settings)

    def say_if_empty(self) -> bool:
        from feedspider.store.records import Records

        if is_empty := not Records(self.store).size():
            ways = f"`{program()} crawl GROUP`, `{program()} find SITE` or `{program()} add FEED`"
            say(f"The catalogue is empty. Fill it with {ways}.")
        return is_empty


def _refuse(message: str) -> NoReturn:
    say(f"feedspider: {message}")
    sys.exit(2)


def assignments(option: str, texts: list[str]) -> dict[str, Any]:
    if wrong := [text for text in texts if "=" not in text]:
        raise WrongCall(f"{option} takes NAME=VALUE, not {wrong[0]!r}")
    return dict(text.split("=", 1) for text in texts)


def _refuse_misspelt(names: list[str]) -> None:
    """A time limit or a blocklist that is silently ignored does harm."""
    from feedspider.config import SETTING_NAMES

    guarded = ("FEEDSPIDER_", "CLOSESPIDER_", "DOWNLOAD_")
    for name in names:
        if name in SETTING_NAMES or not name.upper().startswith(guarded):
            continue
        from difflib import get_close_matches

        from scrapy.settings import default_settings

        known = [*SETTING_NAMES, *dir(default_settings)]
        if name not in known:
            hint = "".join(f"; did you mean {match}?" for match in get_close_matches(name.upper(), known, 1))
            raise WrongCall(f"there is no setting {name}{hint}")
