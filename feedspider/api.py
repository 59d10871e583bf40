"""The Python interface."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from feedspider.errors import FeedspiderError


def find(
    sites: str | os.PathLike[str] | Iterable[str],
    *,
    max_pages: int | None = None,
    thorough: bool = False,
    again: bool = False,
    substitutes: bool = False,
    settings: Mapping[str, object] | None = None,
) -> list[dict[str, Any]]:
    """The working feeds of `sites` and their subdomains, as dicts with the fields of `export`.

    `sites` is an address, several addresses, or the path of a site list. `settings` are as for `-s`.
    Raises FeedspiderError if no site can be read, or if Redis or the network cannot be reached.
    """
    # A process of its own, because Scrapy takes over the event loop and the signal handlers.
    command = [sys.executable, "-P", "-m", "feedspider", "find", "--format=jsonl"]
    listed = ""
    if isinstance(sites, str | os.PathLike):
        command.append(os.fspath(sites))
    else:
        command.append("--from=-")
        listed = json.dumps(list(sites))
    if max_pages is not None:
        command.append(f"--max-pages={max_pages}")
    switches = {"thorough": thorough, "again": again, "substitutes": substitutes}
    command += [f"--{name}" for name, is_set in switches.items() if is_set]
    environment = dict(os.environ)
    for name, value in (settings or {}).items():
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        if name == "REDIS_URL":
            environment[name] = text  # other users can read a command line
        else:
            command.append(f"--set={name}={text}")
    done = subprocess.run(command, input=listed, capture_output=True, encoding="utf-8", env=environment)
    if done.returncode:
        raise FeedspiderError(done.stderr.strip().rpartition("\n")[2].removeprefix("feedspider: "))
    return [json.loads(line) for line in done.stdout.split("\n") if line]
