"""The `feedspider` command: Scrapy's command line, with this project's settings, from any folder."""

import cProfile
import gc
import os
import sys
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

from feedspider import __version__

COMMANDS = (
    *("crawl", "find", "export", "read", "add", "remove", "poll", "ping", "entries"),
    *("show", "status", "report", "seed", "worker", "requeue", "reset"),
)
SCRAPY_COMMANDS = {"list": "List the spiders", "settings": "Show a Scrapy setting"}


def _overview() -> str:
    own = {name: import_module(f"feedspider.commands.{name}").Command().short_desc() for name in COMMANDS}
    lines = [f"feedspider {__version__}: finds the web's feeds and keeps them fresh", "", "Commands:"]
    lines += [f"  {name:<9} {summary}" for name, summary in own.items()]
    lines += ["", "From Scrapy:", *(f"  {name:<9} {summary}" for name, summary in SCRAPY_COMMANDS.items())]
    return "\n".join([*lines, "", "`feedspider COMMAND --help` tells more. To begin: feedspider find nasa.gov"])


def _choose_settings() -> None:
    """Installed from a checkout, it shares that checkout's settings with `scrapy`."""
    checkout = Path(__file__).parent.parent
    if (checkout / "scrapy.cfg").is_file() and (checkout / "settings").is_dir():
        from configparser import ConfigParser

        (config := ConfigParser()).read(checkout / "scrapy.cfg")
        module = config.get("settings", os.environ.get("SCRAPY_PROJECT", "default"), fallback="feedspider.defaults")
        sys.path.append(str(checkout))
    else:
        module = "feedspider.defaults"
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", module)


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if name in ("-h", "--help", "help", "--version"):
        print(__version__ if name == "--version" else _overview())
        return
    if name not in COMMANDS and name not in SCRAPY_COMMANDS:
        print(f"feedspider: there is no command {name!r}; the commands are {', '.join(COMMANDS)}", file=sys.stderr)
        sys.exit(2)
    _choose_settings()
    if name in SCRAPY_COMMANDS:
        from scrapy.cmdline import execute

        execute()
    try:
        sys.exit(_run(name, sys.argv[2:]))
    except KeyboardInterrupt:
        sys.exit(130)


def _run(name: str, arguments: list[str]) -> int:
    """As Scrapy would, but without importing every other command: start-up is most of a short command's time."""
    gc.disable()
    from scrapy.cmdline import ScrapyArgumentParser
    from scrapy.exceptions import UsageError
    from scrapy.utils.project import get_project_settings

    command = import_module(f"feedspider.commands.{name}").Command()
    command.settings = get_project_settings()
    gc.freeze()
    gc.enable()
    usage, description = f"feedspider {name} {command.syntax()}", command.long_desc()
    command.add_options(parser := ScrapyArgumentParser(usage=usage, description=description))
    options, rest = parser.parse_known_args(arguments)
    try:
        command.process_options(rest, options)
    except UsageError as error:
        parser.error(str(error))
    with cProfile.Profile() if options.profile else nullcontext() as profile:
        command.run(rest, options)
    if profile:
        profile.dump_stats(options.profile)
    gc.freeze()  # or Python looks through every object once more as it exits
    return int(command.exitcode)
