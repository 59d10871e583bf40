"""The Python interface to what has been found."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from feedspider.config import Config
from feedspider.model.rows import Row
from feedspider.project import module_settings
from feedspider.queries.selection import Choices, FeedFilter, Moment
from feedspider.store.opening import open_store

SiteList = str | os.PathLike[str] | Iterable[str] | None


class Catalogue:
    """Feeds, sites and entries, as iterators of the dicts that the commands print.

    `settings` are as for `-s`. Every method raises FeedspiderError where the command would fail.
    """

    def __init__(self, settings: Mapping[str, object] | None = None) -> None:
        self.store = open_store(Config.of(module_settings(), settings or {}))
        self.left_out: Counter[str] = Counter()  # by the last call of `feeds` or `sites`, with the reasons

    def feeds(
        self, *, sites: SiteList = None, column: str = "", ordered: bool = True, records: bool = False, **filters: Any
    ) -> Iterator[Row]:
        """`filters` are those of `export`, and `sites` is its `--from`. `records` adds what `add` needs to restore one.

        Unless they are `ordered` they come sooner, and one may come twice while others write to the store.
        """
        from feedspider.queries.feeds import feed_rows
        from feedspider.queries.ordering import in_order

        rows = feed_rows(self.store, self._filter(filters), _arguments(sites), column, self.left_out, records)
        return in_order(rows) if ordered else rows

    def sites(self, *, sites: SiteList = None, column: str = "", ordered: bool = True, **filters: Any) -> Iterator[Row]:
        """Each site's outcome. The filters are `group`, `organization` and `everything`."""
        from feedspider.queries.ordering import in_order
        from feedspider.queries.sites import site_rows

        wanted = self._filter(filters).for_sites()
        rows = site_rows(self.store, wanted, _arguments(sites), column, self.left_out)
        return in_order(rows) if ordered else rows

    def entries(
        self,
        after: str | None = None,
        follow: bool = False,
        *,
        since: Moment = None,
        group: Choices = None,
        updates: bool = False,
        every_feed: bool = False,
    ) -> Iterator[Row]:
        """The oldest first, or those after the entry whose `cursor` is given. With `follow` it waits for more."""
        from feedspider.queries.entries import EntryQuery

        query = EntryQuery(self.store, after=after, since=since, group=group, updates=updates, every_feed=every_feed)
        return query.rows(follow)

    def _filter(self, filters: Mapping[str, Any]) -> FeedFilter:
        self.left_out = Counter()
        self.store.groups.refresh()
        return FeedFilter.of(self.store.groups.now, **filters)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _arguments(sites: SiteList) -> list[str]:
    if isinstance(sites, str | os.PathLike):
        return [os.fspath(sites)]
    return list(sites or ())
