"""Seeds from a user's lists, and the bundled ones."""

from collections.abc import Callable, Iterable
from importlib.resources import files
from pathlib import Path

from feedspider.errors import WrongCall
from feedspider.model.groups import ALL, BUNDLED, Group, Names
from feedspider.model.seeds import Seed
from feedspider.read.lists.columns import Purpose
from feedspider.read.lists.reading import read_arguments, read_list
from feedspider.read.lists.rows import Row
from feedspider.web.places import is_public_suffix
from feedspider.web.urls import host_of

# Suffixes under which others register, and which have a site of their own too.
_SITES_TOO = frozenset({"gov.uk", "gov.scot", "gov.wales", "gov.br", "gob.mx", "gov.pl", "gov.ie", "gov.za", "nhs.uk"})


def joining(group: Group) -> Names:
    """The groups of a seed that is given to `group`."""
    return frozenset() if group == ALL else frozenset({group.name})


def _seeds(rows: Iterable[Row], group: Group, hub: bool, warn: Callable[[str], None]) -> list[Seed]:
    seeds: dict[str, Seed] = {}
    for row in rows:
        host = host_of(row.url)
        if "." in host and row.bare and host not in _SITES_TOO and is_public_suffix(host):
            warn(f"{row.where}: {host} is a public suffix, not a site; skipped")
        elif row.url not in seeds or not seeds[row.url].organization:
            seeds[row.url] = Seed(row.url, row.name, joining(group), hub, row.bare)
    return list(seeds.values())


def read_seeds(
    arguments: Iterable[str], group: Group, warn: Callable[[str], None], column: str = "", hub: bool = False
) -> list[Seed]:
    if not (seeds := _seeds(read_arguments(arguments, Purpose.SITES, warn, column), group, hub, warn)):
        raise WrongCall("no site was given that can be crawled")
    return seeds


def _bundled(name: str, group: Group, hub: bool = False) -> list[Seed]:
    installed = files("feedspider").joinpath("seeds")
    file = (installed if installed.is_dir() else Path(__file__).parents[3] / "seeds").joinpath(f"{name}.csv")
    return _seeds(read_list(file.read_bytes(), name, Purpose.SITES, print), group, hub, print) if file.is_file() else []


def starter_seeds(group: Group) -> list[Seed]:
    return [seed for each in BUNDLED if group in (each, ALL) for seed in _bundled(each.name, each)]


def starter_hubs() -> list[Seed]:
    return _bundled("hubs", ALL, hub=True)
