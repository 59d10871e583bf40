"""The rows of the HTML report's searchable tables. They are arrays, since names would double the file's size."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from feedspider.model.feeds import Listing
from feedspider.model.rows import SiteSummary
from feedspider.output.page_words import OUTCOMES, plain_cause, plain_detail
from feedspider.web.text import printable


class FeedRow(NamedTuple):
    """In the order that page_feeds.js reads."""

    url: str
    title: str
    organization: str
    groups: list[str]
    language: str
    status: str
    last_entry: int
    site_url: str
    failure: str
    sites: tuple[str, ...]


class SiteRow(NamedTuple):
    """In the order that page_sites.js reads."""

    site: str
    organization: str
    groups: tuple[str, ...]
    outcome: str
    detail: str
    feeds: int
    visited: int
    substitute: str


class PageData:
    def __init__(self, folders: Sequence[str]) -> None:
        """`folders` are groups, in the order in which they are tried for a feed's one OPML folder."""
        self._ranks = {name: rank for rank, name in enumerate(folders)}
        # By key, since a store that is being written to may give a record twice.
        self._feeds: dict[str, FeedRow] = {}
        self._sites: dict[str, SiteRow] = {}

    def add_feed(self, feed: Listing, status: str) -> None:
        self._feeds[feed.id] = FeedRow(
            url=printable(feed.url),
            title=printable(feed.title),
            organization=printable(feed.organization),
            groups=sorted(feed.groups, key=lambda name: self._ranks.get(name, 0)),
            language=feed.language,
            status=status,
            last_entry=feed.last_entry,
            site_url=printable(feed.site_url),
            failure=plain_cause(str(feed.failure)) if feed.failures else "",
            sites=feed.sites,
        )

    def add_site(self, site: SiteSummary) -> None:
        self._sites[site.site] = SiteRow(
            site=site.site,
            organization=printable(site.organization),
            groups=site.groups,
            outcome=site.outcome,
            detail=plain_detail(printable(site.detail)),
            feeds=len(site.listed),
            visited=site.visited,
            substitute=printable(site.substitute),
        )

    def as_json(self) -> str:
        rows = {"feeds": sorted(self._feeds.values()), "sites": sorted(self._sites.values())}
        return msgspec.json.encode(rows | {"outcomes": OUTCOMES}).decode()
