"""The site, domain and lane of a URL."""

import re
import zlib
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from feedspider.web.platforms import (
    FEED_SERVICES,
    HOSTED,
    PLATFORM_SERVICES,
    SHARED_HOSTS,
    SKIPPED_DOMAINS,
    Platform,
)
from feedspider.web.urls import host_of, split

if TYPE_CHECKING:
    from tldextract import TLDExtract

# A blog's lane is stored as one of this many, and folded to the configured number when it is leased.
_PLATFORM_SLOTS = 840
_BLOGSPOT_COUNTRY = re.compile(r"\.blogspot\.(?:com?\.)?[a-z]{2}$")


class Place(NamedTuple):
    site: str  # the host without www, with the port if any; on a shared host, with the tenant's path
    domain: str
    lane: str
    host: str  # without www and the port
    platform: Platform | None  # where it is a hosted blog
    service: bool  # it serves other sites' feeds
    skipped: bool  # its pages are not worth a request

    @property
    def is_tenant(self) -> bool:
        """Whether it is a path on a shared host."""
        return "/" in self.site


@cache
def _suffixes() -> "TLDExtract":
    from tldextract import TLDExtract  # slow to import, and most commands never ask

    return TLDExtract(suffix_list_urls=(), cache_dir=None)


def is_public_suffix(host: str) -> bool:
    """Whether strangers register names under `host`, as under gov.au or blogspot.com."""
    return host in HOSTED or not _suffixes()(host, include_psl_private_domains=True).domain


def _registrable(host: str, private: bool) -> str:
    parts = _suffixes()(host, include_psl_private_domains=private)
    if parts.ipv4 or parts.ipv6:
        return host
    if parts.suffix:
        return f"{parts.domain}.{parts.suffix}".lstrip(".")
    return ".".join(host.split(".")[-2:])


@lru_cache(maxsize=8000)
def _place_of_origin(origin: str) -> Place:
    written = host_of(origin)
    port = origin.partition("://")[2][len(written) :]
    full = _BLOGSPOT_COUNTRY.sub(".blogspot.com", written)
    host = full.removeprefix("www.") if full.count(".") > 1 else full
    lane = owner = _registrable(full, private=False)
    if owner.startswith("www."):  # www.gov.uk
        lane = owner = host
    platform, skipped = HOSTED.get(owner), owner in SKIPPED_DOMAINS and host != "sites.google.com"
    if platform and host != owner:
        label = host.removesuffix("." + owner).rpartition(".")[2]
        domain, skipped = f"{label}.{owner}", label in PLATFORM_SERVICES
    else:
        domain, skipped = _registrable(host, private=True), skipped or platform is not None
    if platform:
        lane = f"{owner}#{zlib.crc32(domain.encode()) % _PLATFORM_SLOTS}"
    return Place(host + port, domain, lane, host, platform, owner in FEED_SERVICES, skipped)


def place_of(url: str) -> Place:
    return place_at(*split(url))


def place_at(origin: str, path: str) -> Place:
    place = _place_of_origin(origin)
    if place.site in SHARED_HOSTS and (tenant := re.match(SHARED_HOSTS[place.site], path.partition("?")[0].lower())):
        return place._replace(site=place.site + tenant[0], domain=place.site + tenant[0])
    return place


def place_of_site(site: str) -> Place:
    return place_of(f"https://{site}/")


def url_key(url: str) -> str:
    """What two addresses share when they differ only by scheme or www."""
    origin, path = split(url)
    return _place_of_origin(origin).site + path


def lineage(site: str) -> list[str]:
    """The sites whose seeds cover `site`, nearest first."""
    found, domain = [site], place_of_site(site).domain
    while site.partition(":")[0] != domain and "." in site:
        site = site.partition(".")[2]
        found.append(site)
    return found
