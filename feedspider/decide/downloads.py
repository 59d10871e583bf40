"""What one download of a feed tells of it: its validators and its labels."""

import re

from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from feedspider.decide.articles import with_shapes
from feedspider.decide.identity import sketch_of
from feedspider.decide.schedule import DAY
from feedspider.model.entries import ParsedFeed
from feedspider.model.feeds import PAGE, SITEMAP, Feed, Kind, Polling, State
from feedspider.model.replies import Reply
from feedspider.read.feeds import about
from feedspider.read.feeds.labels import has_titles, kind_of
from feedspider.read.feeds.language import language_of

UNCONDITIONAL_EVERY = 7 * DAY
ODD_DOWNLOADS_TO_BELIEVE = 3
_ENTRIES_TO_JUDGE_BY = 3
_HEADER_SAFE = re.compile(r"[ -~\x80-\xff]{1,300}")


def has_changed(state: Polling, reply: Reply) -> bool:
    return reply.status != 304 and xxh3_64_intdigest(reply.body) != state.digest


def conditions(state: Polling, now: float) -> dict[str, str]:
    """Now and then there are none, since some servers answer 304 for ever."""
    if now - state.fetched > UNCONDITIONAL_EVERY:
        return {}
    # A server that ignores its own ETag, as Apache does when it compresses, may still honour the date alone.
    etag = "" if state.ignored_etags >= 2 and state.modified else state.etag
    return {name: value for name, value in (("If-None-Match", etag), ("If-Modified-Since", state.modified)) if value}


def with_validators(state: Polling, reply: Reply, now: int) -> Polling:
    etag, modified = _validator(reply, "etag"), _validator(reply, "last-modified")
    if reply.status == 304:
        return replace(state, etag=etag or state.etag, modified=modified or state.modified)
    is_same = not has_changed(state, reply) and (etag == state.etag or modified == state.modified)
    is_etag_ignored = is_same and "If-None-Match" in conditions(state, now)
    return replace(
        state,
        etag=etag,
        modified=modified,
        digest=xxh3_64_intdigest(reply.body),
        size=len(reply.body),
        fetched=now,
        ignored_etags=state.ignored_etags + is_etag_ignored,
    )


def _validator(reply: Reply, name: str) -> str:
    value = reply.headers.get(name, "")
    return value if _HEADER_SAFE.fullmatch(value) else ""


def described(feed: Feed, state: Polling, parsed: ParsedFeed, now: int) -> Feed:
    """With what it says of itself. It keeps its labels while it is empty."""
    if parsed.entries or not state.seen.held:
        feed, state = _relabelled(feed, state, parsed, now)
    sketch = sketch_of(parsed.entries, feed.site_url) if parsed.entries else state.sketch
    oldest = min((entry.published for entry in parsed.entries if entry.published), default=0)
    if parsed.format == PAGE:
        state = replace(state, shapes=with_shapes(state.shapes, parsed.entries))
    return replace(
        feed,
        title=parsed.title or feed.title,
        format=parsed.format,
        language=feed.language or language_of(parsed),
        state=State.ACTIVE if parsed.entries else State.EMPTY,
        last_entry=about.last_entry_of(parsed, feed.last_entry, now),
        description=about.description_of(parsed),
        categories=about.subjects_of(parsed),
        entries_per_month=about.entries_per_month(parsed, now),
        polling=replace(state, ttl=parsed.ttl, sketch=sketch, cut_short=parsed.cut_short, oldest=oldest),
    )


def _relabelled(feed: Feed, state: Polling, parsed: ParsedFeed, now: int) -> tuple[Feed, Polling]:
    """A label that would stop its polling must be borne out by several downloads in a row."""
    keeps_its_kind = feed.kind is Kind.TOPIC or parsed.format in (PAGE, SITEMAP)
    kind = feed.kind if keeps_its_kind else kind_of(parsed, feed.url, now)
    labelled = replace(feed, kind=kind, titled=has_titles(parsed))
    is_stopping = feed.tier and not labelled.tier
    if is_stopping and len(parsed.entries) < _ENTRIES_TO_JUDGE_BY:
        return feed, state
    if is_stopping and state.odd_downloads + 1 < ODD_DOWNLOADS_TO_BELIEVE:
        return feed, replace(state, odd_downloads=state.odd_downloads + 1)
    return labelled, replace(state, odd_downloads=0)
