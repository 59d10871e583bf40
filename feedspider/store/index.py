"""The slots under which a feed can be looked up. A slot is a hash: 16 bits choose a bucket, and 44 a field in it."""

from xxhash import xxh3_64_hexdigest

from feedspider.decide.identity import plain_title, unpack
from feedspider.model.feeds import Feed
from feedspider.web.places import place_of, place_of_site, url_key


def _slot(kind: str, text: str) -> str:
    return xxh3_64_hexdigest(f"{kind} {text}".encode())[:15]


def url_slot(url: str) -> str:
    return _slot("url", url_key(url))


def domain_slot(domain: str) -> str:
    return _slot("domain", domain)


def name_slot(feed: Feed) -> str:
    return _slot("name", f"{place_of(feed.site_url or feed.url).site} {plain_title(feed.title)}")


def neighbour_slots(feed: Feed) -> list[str]:
    """For the first few feeds of its site, and of its family."""
    from feedspider.decide.topics import family_of  # slow to import, and only for writing

    site, family = place_of(feed.url).site, family_of(feed.url)
    return [_slot("site", site), _slot("family", site + family)] if family else [_slot("site", site)]


def entry_slots(feed: Feed, count: int) -> list[str]:
    return [_slot("entry", key.hex()) for key in unpack(feed.polling.sketch if feed.polling else b"")[:count]]


def slots_of(feed: Feed, is_new: bool) -> dict[str, str]:
    """Each slot with its kind. A feed stays under the entry that it was found with, so the index does not grow."""
    slots = {url_slot(url): "url" for url in (feed.url, *feed.aliases)}
    slots |= {domain_slot(place_of_site(site).domain): "domain" for site in feed.sites}
    if feed.polling:
        slots |= dict.fromkeys([name_slot(feed), *neighbour_slots(feed), *entry_slots(feed, int(is_new))], "few")
    return slots


def address(prefix: str, slot: str) -> tuple[str, int]:
    """As index_key in common.lua."""
    return f"{prefix}index:{slot[:4]}", int(slot[4:], 16)
