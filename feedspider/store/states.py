"""A site's state as a hash. Each value is JSON, so Lua can hand the hash over whole, and Redis can add to a count."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import astuple

from feedspider.model.sites import COUNTERS, SiteState
from feedspider.web.places import Place, lineage

decode_state = msgspec.json.Decoder(SiteState).decode
_DEFAULTS = astuple(SiteState())


def json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def state_from(flat: Sequence[bytes]) -> SiteState:
    """From the reply to HGETALL."""
    fields = (b'"%s":%s' % (flat[at], flat[at + 1]) for at in range(0, len(flat), 2))
    return decode_state(b"{" + b",".join(fields) + b"}")


def change_between(before: SiteState, after: SiteState) -> dict[str, Any]:
    """As write_state in sites.lua takes it. A field at its default is not stored."""
    change: dict[str, Any] = {}
    for name, old, new, default in zip(
        SiteState.__struct_fields__, astuple(before), astuple(after), _DEFAULTS, strict=True
    ):
        if new == old:
            continue
        if new == default:
            change.setdefault("unset", []).append(name)
        elif name in COUNTERS:
            change.setdefault("add", {})[name] = new - old
        else:
            change.setdefault("set", {})[name] = json_text(new)
    return change


@lru_cache(maxsize=2000)
def place_text(site: str, domain: str, lane: str) -> str:
    """What the scripts need to know of where a site is. Most sites are their own domain and lane."""
    place: dict[str, Any] = {name: value for name, value in (("domain", domain), ("lane", lane)) if value != site}
    if above := lineage(site)[1:]:
        place["above"] = above
    return json_text(place)


def site_entry(place: Place, origin: str, forced: bool = False) -> dict[str, Any]:
    """A site as sites.lua takes it."""
    return {
        "name": place.site,
        "domain": place.domain,
        "origin": json_text(origin),
        "place": place_text(place.site, place.domain, place.lane),
        "forced": forced,
    }
