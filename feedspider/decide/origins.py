"""Where else to look when a site does not answer: https or http, with www or without."""

from msgspec.structs import replace

from feedspider.model.failures import Failure
from feedspider.model.seeds import Seed
from feedspider.model.sites import SiteState
from feedspider.web.places import place_of
from feedspider.web.urls import host_of, split


def other_origins(seed: Seed) -> tuple[str, ...]:
    """An address that was given as https never falls back to http."""
    origin = split(seed.url)[0]
    scheme, _, host = origin.partition("://")
    hosts = [host]
    if "." in host and host[-1].isalpha() and not place_of(seed.url).platform:
        hosts.append(host.removeprefix("www.") if host.startswith("www.") else "www." + host)
    schemes = ["https"] if scheme == "https" and not seed.bare else ["https", "http"]
    origins = (f"{each}://{name}" for each in schemes for name in hosts)
    return tuple(other for other in origins if other != origin)


def next_origin(site: SiteState, failure: Failure) -> tuple[SiteState, bool]:
    """The site at the next origin to try, and whether there is one. After the last it is back at the first."""
    tried = [*site.tried_origins, site.origin]
    left = [origin for origin in dict.fromkeys((*site.untried_origins, site.linked_as)) if origin not in ("", *tried)]
    if failure is Failure.DNS:  # another scheme will not help
        tried += [origin for origin in left if host_of(origin) == host_of(site.origin)]
        left = [origin for origin in left if origin not in tried]
    if left:
        return replace(site, origin=left[0], untried_origins=tuple(left[1:]), tried_origins=tuple(tried)), True
    return replace(site, origin=tried[0], untried_origins=tuple(tried[1:]), tried_origins=()), False
