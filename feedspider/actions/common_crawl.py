"""Queue the hosts and the feeds that Common Crawl's index has for a group or for some domains."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from io import BytesIO
from typing import NamedTuple

from feedspider.actions.captures import Intake
from feedspider.actions.plant import plant
from feedspider.decide.index_keys import KeyRuns, is_under
from feedspider.model.common_crawl import Plan, Position
from feedspider.model.groups import Names
from feedspider.model.seeds import Seed
from feedspider.net.common_crawl import Service
from feedspider.net.ranges import NotThere
from feedspider.read.archives.cdx import Line, blocks_in, line_of
from feedspider.read.archives.warc import Damaged, captures_in
from feedspider.store.common_crawl import Bookmark, links_stored
from feedspider.store.connection import Store
from feedspider.web.places import Place, place_of
from feedspider.web.urls import absolute, host_of, split


class Choice(NamedTuple):
    """What the user has asked for."""

    crawl: str  # "" is the newest
    domains: frozenset[str]
    groups: Names  # which the sites join
    only_members: bool  # the domains are those of the group, whose other rules may leave a host out

    @property
    def name(self) -> str:
        """The same call has the same name, so it goes on in the crawl that it began, even when a newer is out."""
        parts = (self.crawl, sorted(self.domains), sorted(self.groups), self.only_members)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class Ending(Enum):
    FINISHED = auto()
    LIMIT = auto()
    NO_ROOM = auto()


@dataclass
class Counts:
    sites: int = 0
    feeds: int = 0  # queued as candidates
    captures: int = 0  # of feeds, read from the archive
    unreadable: int = 0  # lines and records


def room_for_seeds(store: Store) -> int:
    """Seeds are forced past the limit on links, so it is kept here. A quarter is left for their pages' links."""
    return max(store.config.max_links * 3 // 4, 1) - links_stored(store)


class Seeding:
    """One run. The position is stored only after what came before it, and taking a line twice does no harm."""

    def __init__(self, store: Store, service: Service, choice: Choice, plan: Plan, position: Position) -> None:
        self.counts, self.position = Counts(), position
        self._store, self._service, self._choice, self._plan = store, service, choice, plan
        self._runs, self._bookmark = KeyRuns(choice.domains), Bookmark(store, choice.name)
        self._intake = Intake(store, plan.crawl, choice.groups)
        self._host, self._sites = position.host, set(position.sites)
        self._seeds: list[Seed] = []
        self._last_feed = ""
        self._room = room_for_seeds(store)

    def run(self, limit: int | None, on_progress: Callable[[], None]) -> Ending:
        for extent, offset, length, lines in self._blocks():
            for number in range(self.position.line, len(lines)):
                captures = self.counts.captures
                if ending := self._take(lines[number], limit):
                    self._save(extent, offset, number)
                    return ending
                if self.counts.captures > captures:  # each has cost a request
                    self._save(extent, offset, number + 1)
                    on_progress()
            is_last = offset + length == self._plan.extents[extent].length
            self._save(*((extent + 1, 0) if is_last else (extent, offset + length)), 0)
            on_progress()
        self._bookmark.drop()
        return Ending.FINISHED

    def _blocks(self) -> Iterator[tuple[int, int, int, list[bytes]]]:
        """Each with the number of its extent, its offset there, and its packed length."""
        offset = self.position.offset
        for number in range(self.position.extent, len(self._plan.extents)):
            extent = self._plan.extents[number]
            rest = extent._replace(offset=extent.offset + offset, length=extent.length - offset)
            for length, lines in blocks_in(self._service.blocks(self._plan.crawl, rest), extent.file):
                yield number, offset, length, lines
                offset += length
            offset = 0

    def _take(self, text: bytes, limit: int | None) -> Ending | None:
        """With an ending, the line has not been taken."""
        if not (found := self._wanted(text)):
            return None
        line, url, place = found
        if place.platform and place.platform.has_closed:  # the archive is all there is
            return self._take_capture(line, url, limit)
        if not place.skipped and (ending := self._take_site(split(url)[0] + "/", limit)):
            return ending
        if line.is_feed:
            self._intake.queue_feed(url)
        return None

    def _wanted(self, text: bytes) -> tuple[Line, str, Place] | None:
        if not self._runs.touch(text, text):
            return None
        if not (line := line_of(text)) or not (url := absolute(line.url)):
            self.counts.unreadable += 1
            return None
        if (host := text.partition(b")")[0].decode(errors="replace")) != self._host:
            self._host, self._sites = host, set()
        place = place_of(url)
        if self._choice.only_members:
            platform = place.platform.name if place.platform else ""
            is_wanted = self._choice.groups <= self._store.groups.now.of_host(place.host, platform)
        else:
            is_wanted = is_under(host_of(url), self._choice.domains)
        return (line, url, place) if is_wanted else None

    def _take_site(self, front_page: str, limit: int | None) -> Ending | None:
        if (site := place_of(front_page).site) in self._sites:
            return None
        if self._has_reached(limit):
            return Ending.LIMIT
        if len(self._seeds) >= self._room:
            return Ending.NO_ROOM
        self._sites.add(site)
        self._seeds.append(Seed(front_page, groups=self._choice.groups, bare=True))
        self.counts.sites += 1
        return None

    def _take_capture(self, line: Line, url: str, limit: int | None) -> Ending | None:
        if not line.is_feed or url == self._last_feed:
            return None
        if self._has_reached(limit):
            return Ending.LIMIT
        try:
            captures = list(captures_in(BytesIO(self._service.record(line.record)))) if line.record else []
        except (Damaged, NotThere):
            captures = []
        if not captures:
            self.counts.unreadable += 1
            return None
        self._intake.take(captures[0])
        self._last_feed = url
        self.counts.captures += 1
        return None

    def _has_reached(self, limit: int | None) -> bool:
        return limit is not None and self.counts.sites + self.counts.captures >= limit

    def _save(self, extent: int, offset: int, line: int) -> None:
        if self._seeds:
            plant(self._store, self._seeds)
        self._intake.flush()
        self.counts.feeds = self._intake.counts["candidates"]
        self.position = Position(extent, offset, line, self._host, tuple(self._sites))
        self._bookmark.move(self.position)
        self._seeds, self._room = [], room_for_seeds(self._store)
