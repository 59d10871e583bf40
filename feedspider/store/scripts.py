"""The Lua scripts, and the constants that they share with Python."""

from functools import cache
from hashlib import sha1
from importlib.resources import files
from typing import NamedTuple

# A link's score is its worth times this, plus the bits of its groups. Past 31 bits, links would take a sixth more room.
MASKS = 1 << 21
TIMED = 10**12  # in a queue, a score from here up is a time to wait for, in milliseconds, and a lower one is a rank
CRAWL_RANK = 9  # in a lane, every duty has the right of way over a crawl
# Leases of a job that were never acknowledged. A suspect runs apart from other suspects.
SUSPECT_AT, SET_ASIDE_AT = 2, 4
IN_A_SET = "*"  # in a slot of the index, in place of a long list of ids
KEPT_WHEN_TIGHT = 20  # links of a site, while the store is over half full and no site has any to give up
STORY_SECONDS = 2 * 86400
FIRST_ENTRY_NUMBER = 1000  # above those that Redis gave the entries of format 1

_CONSTANTS = {
    "MASKS": MASKS,
    "TIMED": TIMED,
    "CRAWL_RANK": CRAWL_RANK,
    "SUSPECT_AT": SUSPECT_AT,
    "SET_ASIDE_AT": SET_ASIDE_AT,
    "IN_A_SET": repr(IN_A_SET),
    "KEPT_WHEN_TIGHT": KEPT_WHEN_TIGHT,
    "STORY_MS": STORY_SECONDS * 1000,
    "FIRST_ENTRY_NUMBER": FIRST_ENTRY_NUMBER,
    # Which of a lane's queues goes first. That of links sinks with each page, so guesses wait for about ten pages.
    "QUEUE_RANKS": "{jobs = 0, links = 1, guesses = 12, retries = 12}",
    "POLL_MEMBER": repr('{"site":%s,"job":{"type":"Poll","url":"","feed":"%s","scheduled_as":%s}}'),
}
# Each operation, with the files that are put before it.
OPERATIONS = {
    "lease": ("views", "picking", "addresses"),
    "ack": ("sites", "addresses"),
    "claim": ("addresses",),
    "renew": ("addresses",),
    "seed": ("sites",),
    "forget": ("sites",),
    "regroup": ("sites",),
    "commit": ("stream",),
    "publish": ("stream",),
    **dict.fromkeys(("enqueue", "requeue", "touch", "trim", "group"), ()),
}


class Script(NamedTuple):
    digest: str
    source: str


@cache
def script(name: str) -> Script:
    # With this first line Redis refuses a script at once when it is out of memory, and never half-way.
    lines = ["#!lua", *(f"local {constant} = {value}" for constant, value in _CONSTANTS.items())]
    for part in ("common", *OPERATIONS[name], name):
        lines.append(files("feedspider.store.lua").joinpath(f"{part}.lua").read_text())
    source = "\n".join(lines)
    return Script(sha1(source.encode()).hexdigest(), source)
