"""Give feeds and links the labels that the store's seeds and groups call for."""

from collections.abc import Iterable

from feedspider.decide.credit import L, covering_sites, labelled
from feedspider.model.feeds import Listing
from feedspider.model.groups import BUNDLED, Group
from feedspider.store.connection import Store, chunks
from feedspider.store.records import Records
from feedspider.store.seeds import Seeds
from feedspider.store.sites import Sites


def with_labels(store: Store, feed: L) -> L:
    return labelled(feed, Seeds(store).of(covering_sites(feed)), store.groups.now)


def relabel(store: Store, feeds: Iterable[Listing]) -> None:
    for chunk in chunks(feeds, 500):
        seeds = Seeds(store).of(site for feed in chunk for site in covering_sites(feed))
        for feed in chunk:
            if labelled(feed, seeds, store.groups.now) != feed:
                Records(store).edit(feed.id, lambda record: with_labels(store, record))


def establish(store: Store, group: Group) -> None:
    """Make a user's own group known to all who use the store, and put in it what the store holds already."""
    if group in BUNDLED or store.groups.is_applied(group):
        return
    store.groups.add([group])
    relabel(store, (feed for feed, _ in Records(store).all()))
    sites = Sites(store)
    for names in sites.domain_names():
        for chunk in chunks((site for domain in sites.domains(names).values() for site in domain.sites), 100):
            sites.label_links(chunk, group)
    store.groups.note_applied(group)
