"""`seed --common-crawl`: its arguments, and what it tells the user."""

import argparse
from contextlib import closing

from feedspider.actions.common_crawl import Choice, Counts, Ending, Seeding
from feedspider.actions.index_search import extents_for
from feedspider.config import checked, count
from feedspider.decide.index_keys import KeyRuns, closed_platforms_in, domains_of
from feedspider.errors import FeedspiderError, WrongCall
from feedspider.model.common_crawl import Plan, Position, bytes_left
from feedspider.model.groups import Group
from feedspider.net.common_crawl import Service
from feedspider.net.ranges import Part
from feedspider.read.archives.cdx import CRAWL_ID
from feedspider.read.lists.arguments import is_file
from feedspider.read.lists.columns import Purpose
from feedspider.read.lists.reading import read_arguments
from feedspider.read.lists.seeds import joining
from feedspider.store.common_crawl import Bookmark
from feedspider.store.connection import Store
from feedspider.terminal import is_live, plural, program, say, show_live
from feedspider.web.urls import host_of

_GO_ON = "The same command goes on from here."
_ENDINGS = {
    Ending.FINISHED: "That is all that the index has.",
    Ending.LIMIT: f"Stopped at --limit. {_GO_ON}",
    Ending.NO_ROOM: f"Stopped: the frontier is full. Let workers crawl, or raise FEEDSPIDER_MAX_LINKS. {_GO_ON}",
}


def seed_from_common_crawl(store: Store, group: Group, args: list[str], opts: argparse.Namespace) -> None:
    limit = None if opts.limit is None else checked("--limit", opts.limit, count)
    choice = _choice(group, args, opts)
    bookmark = Bookmark(store, choice.name)
    with closing(Service(store.config, say)) as service:
        kept = None if opts.restart else bookmark.read()
        plan, position = kept or (_plan(service, choice), Position())
        if not kept:
            bookmark.begin(plan)
        requests = plural(len(plan.extents) - position.extent, "request")
        opening = f"Going on with {plan.crawl}" if kept else plan.crawl
        say(f"{opening}: {_size(bytes_left(plan, position))} of the index to download, in {requests}.")
        for suffix in closed_platforms_in(choice.domains):
            say(f"{suffix} has closed, so each of its feeds is read from the archive, in one more request.")
        seeding = Seeding(store, service, choice, plan, position)
        ending = _run(seeding, plan, limit)
        say(f"{_summary(seeding.counts)}; {_size(service.downloaded)} downloaded. {_ENDINGS[ending]}")
    if seeding.counts.sites:
        say(f"Next: {program()} worker --groups {group.name}")


def _choice(group: Group, args: list[str], opts: argparse.Namespace) -> Choice:
    crawl, args = _crawl_and_arguments(opts.common_crawl, args)
    if args:
        rows = read_arguments(args, Purpose.SITES, say, opts.column)
        domains = frozenset(_without_www(host_of(row.url)) for row in rows)
        return Choice(crawl, domains, joining(group), only_members=False)
    if not opts.group:
        raise WrongCall("--common-crawl needs a --group, or domains, or a file of them")
    if not (domains := frozenset(domains_of(group))):
        raise WrongCall(
            f"the index is sorted by domain, and the group {group.name} goes by no suffix or platform; "
            f"name its domains, as in `seed --common-crawl example.org --group {group.name}`"
        )
    return Choice(crawl, domains, joining(group), only_members=True)


def _without_www(host: str) -> str:
    return host.removeprefix("www.") if host.count(".") > 1 else host


def _crawl_and_arguments(value: str, args: list[str]) -> tuple[str, list[str]]:
    """The option takes the next word, which may be the first domain."""
    if CRAWL_ID.fullmatch(value.upper()) or not value:
        return value.upper(), args
    if "." not in value and not is_file(value):
        raise WrongCall(f"{value} is no domain, no file, and no crawl's ID such as CC-MAIN-2025-47")
    return "", [value, *args]


def _plan(service: Service, choice: Choice) -> Plan:
    crawl = choice.crawl or service.newest_crawl()
    say(f"Looking up {plural(len(choice.domains), 'domain')} in the index of {crawl}.")

    def read(offset: int, length: int) -> Part:
        _show(f"{_size(service.downloaded)} of cluster.idx read")
        return service.table(crawl, offset, length)

    return Plan(crawl, extents_for(KeyRuns(choice.domains), read))


def _run(seeding: Seeding, plan: Plan, limit: int | None) -> Ending:
    def show_progress() -> None:
        _show(f"{_summary(seeding.counts)} | part {seeding.position.extent:,} of {len(plan.extents):,}")

    try:
        return seeding.run(limit, show_progress)
    except FeedspiderError as error:
        raise FeedspiderError(f"{error}. What was queued is kept. {_GO_ON}") from None


def _summary(counts: Counts) -> str:
    parts = [f"{plural(counts.sites, 'site')} and {plural(counts.feeds, 'feed')} queued"]
    if counts.captures:
        parts.append(f"{plural(counts.captures, 'feed')} read from the archive")
    if counts.unreadable:
        parts.append(f"{plural(counts.unreadable, 'capture')} unreadable")
    return ", ".join(parts)


def _show(line: str) -> None:
    if is_live():
        show_live(line)


def _size(size: int) -> str:
    unit, scale = ("GB", 1e9) if size >= 1e9 else ("MB", 1e6) if size >= 1e6 else ("kB", 1e3)
    return f"{size / scale:,.1f} {unit}"
