"""What a poll does to a feed's record."""

import re
from dataclasses import dataclass, field

from xxhash import xxh3_64_intdigest

from feedspider.decide import schedule
from feedspider.decide.history import Poll, with_poll
from feedspider.decide.identity import content_key, plain_title, sketch_of, unpack
from feedspider.decide.novelty import news_in
from feedspider.decide.schedule import DAY, Rhythm
from feedspider.model.entries import Entry, ParsedFeed
from feedspider.model.feeds import Feed, Polling
from feedspider.read.feeds.about import description_of, entries_per_month, last_entry_of, subjects_of
from feedspider.read.feeds.labels import has_titles, kind_of, language_of
from feedspider.web.replies import POSTPONED, Failure, Reply

UNCONDITIONAL_EVERY = 7 * DAY
MOVES_TO_BELIEVE = 3
FAILURES_BEFORE_ALIAS = 3
FAILURES_BEFORE_SEARCH = 5
DEAD_AFTER = 3 * DAY

_MAX_AGE = re.compile(r"(?<![\w-])max-age=(\d{1,9})")
_HEADER_SAFE = re.compile(r"[ -~\x80-\xff]{1,300}")


@dataclass(frozen=True)
class Timing:
    now: int
    bounds: tuple[int, int]
    luck: float
    every: int = 0  # a fixed schedule


@dataclass
class Polled:
    """A poll that has run its course."""

    reply: Reply
    parsed: ParsedFeed | None = None  # None if the body has not changed
    address: str = ""  # the alias that was tried, if any
    moved_to: str = ""  # where permanent redirects led


@dataclass
class Effects:
    entries: list[Entry] = field(default_factory=list)
    corrections: list[Entry] = field(default_factory=list)
    gap: bool = False
    search_again: bool = False


def digest_of(body: bytes) -> int:
    return xxh3_64_intdigest(body)


def conditions(state: Polling, now: float) -> dict[str, str]:
    """Now and then there are none, since some servers answer 304 for ever."""
    if now - state.fetched > UNCONDITIONAL_EVERY:
        return {}
    # A server that ignores its own ETag, as Apache does when it compresses, may still honour the date alone.
    etag = "" if state.ignored_etags >= 2 and state.modified else state.etag
    return {name: value for name, value in (("If-None-Match", etag), ("If-Modified-Since", state.modified)) if value}


def note_download(feed: Feed, state: Polling, reply: Reply, parsed: ParsedFeed | None, now: int) -> None:
    """Take the validators of a full answer and, if it was parsed, its labels."""
    state.etag, state.modified = _validator(reply, "etag"), _validator(reply, "last-modified")
    state.digest, state.size, state.fetched = digest_of(reply.body), len(reply.body), now
    if parsed:
        state.ttl = parsed.ttl
        feed.title, feed.format = parsed.title or feed.title, parsed.format
        feed.language = feed.language or language_of(parsed)
        feed.state = "active" if parsed.entries else "empty"
        if parsed.entries or not state.seen.held:
            feed.kind, feed.titled = kind_of(parsed, feed.url, now), has_titles(parsed)
        if parsed.entries:
            state.sketch = sketch_of(parsed.entries, feed.site_url)
        feed.last_entry = last_entry_of(parsed, feed.last_entry, now)
        feed.description, feed.categories = description_of(parsed), subjects_of(parsed)
        feed.entries_per_month = entries_per_month(parsed, now)


def _validator(reply: Reply, name: str) -> str:
    value = reply.headers.get(name, "")
    return value if _HEADER_SAFE.fullmatch(value) else ""


def is_dying(state: Polling, failure: Failure) -> bool:
    """Whether the aliases should be tried before this failure is recorded."""
    if failure in (Failure.GONE, Failure.PARKED):
        return True
    busy = failure in (Failure.RATE_LIMITED, Failure.UNAVAILABLE) or failure in POSTPONED
    return not busy and state.failures + 1 >= FAILURES_BEFORE_ALIAS


def is_same_feed(feed: Feed, state: Polling, parsed: ParsedFeed) -> bool:
    shared = not set(unpack(state.sketch)).isdisjoint(map(content_key, parsed.entries))
    return shared or plain_title(parsed.title) == plain_title(feed.title)


def apply_poll(feed: Feed, polled: Polled, timing: Timing) -> Effects:
    """Change `feed` in place."""
    state, reply = feed.polling, polled.reply
    assert state
    if reply.failure:
        return _failed(feed, state, reply, reply.failure, timing)
    now, effects, rhythm = timing.now, Effects(), Rhythm.unpack(state.rhythm)
    same = polled.parsed is None or is_same_feed(feed, state, polled.parsed)
    state.failures = state.failing_since = state.not_before = 0
    feed.note = ""
    if not feed.works:
        feed.state = "active" if state.seen.held else "empty"
    last_entry = feed.last_entry
    if reply.status == 304:
        state.etag = _validator(reply, "etag") or state.etag
        state.modified = _validator(reply, "last-modified") or state.modified
    else:
        ignored = polled.parsed is None and "If-None-Match" in conditions(state, now)
        state.ignored_etags += ignored
        note_download(feed, state, reply, polled.parsed, now)
    if polled.parsed:
        had = state.seen.held
        news = news_in(polled.parsed.entries, state.seen, feed.first_seen, last_entry)
        state.seen, effects.entries, effects.corrections = news.seen, news.entries, news.corrections
        effects.gap = not news.overlaps and min(had, len(news.entries)) > 1
        if news.entries:
            # Dates in the future, as a calendar's are, or long past tell nothing of when the feed changes.
            posted = [e.published if now - 2 * DAY < e.published <= now else now for e in news.entries]
            rhythm.record(posted, now)
            state.rhythm = rhythm.pack()
            if not any(entry.published for entry in news.entries):
                feed.last_entry = now
    _follow_move(feed, state, polled, same)
    if now - feed.first_seen > schedule.MEMORY:  # by now we know more than the feed's own dates tell
        feed.entries_per_month = round(rhythm.hourly_rate(now) * 24 * 30, 1)
    max_age = _MAX_AGE.search(reply.headers.get("cache-control", "").lower())
    hint = max(state.ttl, int(max_age[1]) if max_age else 0)
    if timing.every:
        wait, state.reason = timing.every, "fixed"
    elif effects.gap:
        wait, state.reason = timing.bounds[0], "gap"
    else:
        watched = max(now - feed.first_seen, 0)
        wait, state.reason = schedule.next_wait(
            rhythm, now, timing.bounds, watched=watched, hint=hint, luck=timing.luck
        )
    state.due = now + wait
    state.history = with_poll(
        state.history, Poll(now, reply.status, len(reply.body), len(effects.entries), effects.gap)
    )
    return effects


def _follow_move(feed: Feed, state: Polling, polled: Polled, same: bool) -> None:
    target = polled.moved_to if same else ""
    state.moves_seen = state.moves_seen + 1 if target and target == state.moving_to else int(bool(target))
    state.moving_to = target
    if address := target if state.moves_seen >= MOVES_TO_BELIEVE else polled.address:
        feed.aliases = sorted({*feed.aliases, feed.url} - {address})
        feed.url, state.moving_to, state.moves_seen, state.ignored_etags = address, "", 0, 0


def _failed(feed: Feed, state: Polling, reply: Reply, failure: Failure, timing: Timing) -> Effects:
    now = timing.now
    state.failures += 1
    state.failing_since = state.failing_since or now
    state.moving_to, state.moves_seen = "", 0
    state.history = with_poll(state.history, Poll(now, reply.status if reply.status >= 400 else failure))
    feed.note = failure.value
    wait, state.reason = schedule.backoff(state.failures, timing.every or timing.bounds[0], timing.luck), "failing"
    if reply.wait and reply.status:
        state.not_before = now + round(reply.wait) + 1
        if reply.wait > wait:
            wait, state.reason = state.not_before - now, "retry"
    state.due = now + wait
    if failure is Failure.GONE:
        feed.state = "retired"
    elif failure is Failure.BARRED:
        feed.state = "unverified"
    elif state.failures >= FAILURES_BEFORE_SEARCH and now - state.failing_since >= DEAD_AFTER:
        feed.state = "dead"
    busy = failure in (Failure.RATE_LIMITED, Failure.UNAVAILABLE, Failure.BARRED)
    return Effects(search_again=failure is Failure.GONE or (not busy and state.failures % FAILURES_BEFORE_SEARCH == 0))
