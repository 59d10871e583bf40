"""The `feedspider` command: Scrapy's command line, with this project's settings, from any folder."""

import os
import sys
from importlib import import_module
from pathlib import Path

from feedspider import __version__

COMMANDS = (
    *("crawl", "find", "export", "add", "remove", "poll", "ping", "entries"),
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
    from scrapy.cmdline import execute

    execute()
