"""Seeds: the sites that a crawl starts from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

from feedspider.errors import WrongCall
from feedspider.read.lists.reading import Purpose, read_arguments, read_list
from feedspider.read.lists.rows import Row
from feedspider.web import groups
from feedspider.web.places import is_public_suffix, place_of
from feedspider.web.urls import host_of, split

# Suffixes under which others register, and which have a site of their own too.
_SITES_TOO = frozenset({"gov.uk", "gov.scot", "gov.wales", "gov.br", "gob.mx", "gov.pl", "gov.ie", "gov.za", "nhs.uk"})


@dataclass(frozen=True)
class Seed:
    url: str
    organization: str = ""
    groups: int = 0
    hub: bool = False
    bare: bool = False  # it was written without a scheme
    inherited: bool = False  # another seed redirects to it

    @property
    def site(self) -> str:
        return place_of(self.url).site

    @property
    def folder(self) -> str:
        """The part of its site that the organisation's name is for."""
        path = split(self.url)[1].partition("?")[0]
        folder, _, last = path.rpartition("/")
        return folder + "/" if "." in last else path

    def named(self, organization: str) -> "Seed":
        return replace(self, organization=organization)

    def other_origins(self) -> list[str]:
        """Where else to look if the address does not answer. An address given as https never falls back to http."""
        origin = split(self.url)[0]
        scheme, _, host = origin.partition("://")
        hosts = [host]
        if "." in host and host[-1].isalpha() and not place_of(self.url).platform:
            hosts.append(host.removeprefix("www.") if host.startswith("www.") else "www." + host)
        schemes = [scheme] if scheme == "https" and not self.bare else ["https", "http"]
        return [other for each in schemes for name in hosts if (other := f"{each}://{name}") != origin]


def _seeds(rows: Iterable[Row], mask: int, hub: bool, warn: Callable[[str], None]) -> list[Seed]:
    seeds: dict[str, Seed] = {}
    for row in rows:
        host = host_of(row.url)
        if "." in host and row.bare and host not in _SITES_TOO and is_public_suffix(host):
            warn(f"{row.where}: {host} is a public suffix, not a site; skipped")
        elif row.url not in seeds or not seeds[row.url].organization:
            seeds[row.url] = Seed(row.url, row.name, mask, hub, row.bare)
    return list(seeds.values())


def read_seeds(
    arguments: Iterable[str], mask: int, warn: Callable[[str], None], column: str = "", hub: bool = False
) -> list[Seed]:
    if not (seeds := _seeds(read_arguments(arguments, Purpose.SITES, warn, column), mask, hub, warn)):
        raise WrongCall("no site was given that can be crawled")
    return seeds


def _bundled(name: str, mask: int, hub: bool = False) -> list[Seed]:
    installed = files("feedspider").joinpath("seeds")
    folder = installed if installed.is_dir() else Path(__file__).parents[3] / "seeds"
    data = folder.joinpath(name).read_bytes()
    return _seeds(read_list(data, name, Purpose.SITES, print), mask, hub, print)


def starter_seeds(group: groups.Group) -> list[Seed]:
    chosen = [each for each in groups.RULED if group in (each, groups.ALL)]
    return [seed for each in chosen for seed in _bundled(f"{each.name}.csv", each.bit)]


def starter_hubs() -> list[Seed]:
    return _bundled("hubs.csv", 0, hub=True)
