"""Which keys of Common Crawl's index hold a group or some domains. A key starts with the reversed host: gov,nasa)/."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from feedspider.model.groups import Group
from feedspider.web.countries import COUNTRIES, US_STATES
from feedspider.web.institutions import national_label
from feedspider.web.platforms import HOSTED

_UNDER_A_STATE = ("state", "k12", "cc")


def domains_of(group: Group) -> list[str]:
    """All that the group takes by the end of the host name."""
    forms = [f"{label}.{country}" for label in group.labels for country in COUNTRIES]
    forms += [f"{label}.{state}.us" for label in _UNDER_A_STATE for state in US_STATES]
    national = [form for form in forms if national_label(form) in group.labels]
    hosted = [suffix for suffix, platform in HOSTED.items() if platform.name == group.platform]
    return sorted({*(domain.lower().lstrip(".") for domain in group.domains), *national, *hosted})


def is_under(host: str, domains: frozenset[str]) -> bool:
    labels = host.split(".")
    return any(".".join(labels[start:]) in domains for start in range(len(labels)))


def closed_platforms_in(domains: frozenset[str]) -> list[str]:
    closed = [suffix for suffix, platform in HOSTED.items() if platform.has_closed]
    return [each for each in closed if is_under(each, domains) or any(name.endswith("." + each) for name in domains)]


def _runs_of(domain: str) -> list[tuple[bytes, bytes]]:
    key = ",".join(reversed(re.sub(r"^www\d*\.", "", domain).split("."))).encode()
    # After the name comes ")" or a subdomain's ",", which sort together, or a port's ":".
    return [(key + b")", key + b"-"), (key + b":", key + b";")]


class KeyRuns:
    """The runs of keys that some domains have, each from its start up to, but without, its end."""

    def __init__(self, domains: Iterable[str]) -> None:
        self._starts: list[bytes] = []
        self._ends: list[bytes] = []
        for start, end in sorted(run for domain in domains for run in _runs_of(domain)):
            if not self._ends or start >= self._ends[-1]:  # otherwise it is a subdomain of the one before
                self._starts.append(start)
                self._ends.append(end)

    def touch(self, first: bytes, last: bytes) -> bool:
        """Whether any key from `first` to `last` is wanted."""
        at = bisect_right(self._ends, first)
        return at < len(self._starts) and self._starts[at] <= last

    def cover(self, first: bytes, last: bytes) -> bool:
        """Whether every key from `first` to `last` is wanted."""
        at = bisect_right(self._ends, last)
        return at < len(self._starts) and self._starts[at] <= first
