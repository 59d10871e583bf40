"""The `feedspider` command. Each command is a module here; `feedspider.commands` hands the same ones to `scrapy`."""

import argparse
import gc
import os
import sys
from importlib import import_module

from feedspider import __version__
from feedspider.project import choose_settings_module

COMMANDS = (
    *("crawl", "find", "export", "read", "add", "remove", "poll", "ping", "entries"),
    *("show", "status", "report", "seed", "import", "worker", "requeue", "reset", "backup"),
)
SCRAPY_COMMANDS = {
    "list": "List the spiders",
    "settings": "Show a Scrapy setting",
    "fetch": "Print what an address gives the downloader",
    "shell": "Look at a page in Python",
    "parse": "Show what a spider makes of a page",
    "runspider": "Run a spider from a file",
}


def _overview() -> str:
    own = {name: import_module(f"feedspider.cli.{name}").Command().summary() for name in COMMANDS}
    lines = [f"feedspider {__version__}: finds the web's feeds and keeps them fresh", "", "Commands:"]
    lines += [f"  {name:<9} {summary}" for name, summary in own.items()]
    lines += ["", "From Scrapy:", *(f"  {name:<9} {summary}" for name, summary in SCRAPY_COMMANDS.items())]
    return "\n".join([*lines, "", "`feedspider COMMAND --help` tells more. To begin: feedspider find nasa.gov"])


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if name in ("-h", "--help", "help", "--version"):
        print(__version__ if name == "--version" else _overview())
        return
    if name not in COMMANDS and name not in SCRAPY_COMMANDS:
        print(f"feedspider: there is no command {name!r}; the commands are {', '.join(COMMANDS)}", file=sys.stderr)
        sys.exit(2)
    os.environ["SCRAPY_SETTINGS_MODULE"] = choose_settings_module()
    if name in SCRAPY_COMMANDS:
        from scrapy.cmdline import execute

        execute()
    try:
        sys.exit(_run(name, sys.argv[2:]))
    except KeyboardInterrupt:
        sys.exit(130)


def _run(name: str, arguments: list[str]) -> int:
    gc.set_threshold(20_000, 20, 20)  # imports make many objects and no garbage
    command = import_module(f"feedspider.cli.{name}").Command()
    parser = argparse.ArgumentParser(usage=f"feedspider {name} {command.syntax()}", description=command.description())
    command.add_options(parser)
    options, rest = parser.parse_known_args(arguments)
    if options.profile:
        from cProfile import Profile

        with Profile() as profile:
            command.run(rest, options)
        profile.dump_stats(options.profile)
    else:
        command.run(rest, options)
    gc.freeze()  # or Python looks through every object once more as it exits
    return int(command.exitcode)
