"""What a poll does to a feed's record."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from feedspider.decide import articles, downloads, moves, schedule, twins
from feedspider.decide.history import PastPoll, polls_in, with_poll
from feedspider.decide.novelty import News, news_in
from feedspider.decide.schedule import DAY, Rhythm
from feedspider.model.answers import Failed
from feedspider.model.entries import WORDPRESS_API, Entry, ParsedFeed
from feedspider.model.failures import BUSY, LISTLESS, Failure
from feedspider.model.feeds import PAGE, Change, Feed, Polling, Reason, State, polling_of
from feedspider.model.jobs import Compare, Poll
from feedspider.model.replies import Reply
from feedspider.web.places import place_of

FAILURES_BEFORE_SEARCH = 5
DEAD_AFTER = 3 * DAY

_CLOCKS_DIFFER = 900
_MAX_AGE = re.compile(r"(?<![\w-])max-age=(\d{1,9})")


class Timing(NamedTuple):
    now: int
    bounds: tuple[int, int]
    luck: float  # from 0 to 1
    every: int = 0  # a fixed schedule


class Download(NamedTuple):
    reply: Reply
    parsed: ParsedFeed | None = None  # None if the body has not changed


class Polled(Change, frozen=True):
    entries: Sequence[Entry] = ()
    corrections: Sequence[Entry] = ()
    gap: bool = False
    search_again: bool = False
    readings: Sequence[Compare] = ()


def with_address(job: Poll, feed: Feed | None, site: str, now: float) -> Poll | None:
    """None if the feed may not be fetched now: since it was queued it may have left the schedule, or this lane."""
    if not feed or not feed.polling or feed.polling.not_before > now:
        return None
    if job.url:
        return job
    is_still_wanted = feed.tier or not job.scheduled_as
    return replace(job, url=feed.url) if is_still_wanted and place_of(feed.url).site == site else None


def put_off(feed: Feed, until: int) -> Change:
    """Back in the schedule, with nothing held against it."""
    if state := feed.polling:
        feed = replace(feed, polling=replace(state, due=max(state.due, state.not_before, until)))
    return Change(feed, polled=True)


def is_from_the_future(feed: Feed, now: int) -> bool:
    state = polling_of(feed)
    last_poll = polls_in(state.history)[0].time if state.history else state.fetched
    return min(last_poll, state.due) > now + _CLOCKS_DIFFER


def after_wrong_clock(feed: Feed, now: int) -> Feed:
    state = polling_of(feed)
    state = replace(
        state,
        due=now,
        reason=Reason.CLOCK,
        not_before=0,
        failing_since=min(state.failing_since, now),
        fetched=min(state.fetched, now),
        rhythm=Rhythm.unpack(state.rhythm).brought_back_to(now).pack(),
    )
    return replace(feed, polling=state, first_seen=min(feed.first_seen, now), last_entry=min(feed.last_entry, now))


def after_poll(job: Poll, feed: Feed, got: Download | Failed, timing: Timing) -> Polled:
    if isinstance(got, Download) and got.parsed and _has_lost_its_list(feed, got.parsed):
        got = Failed(Failure.NO_LIST)
    if isinstance(got, Failed):
        return _after_failure(feed, got, timing)
    now, parsed = timing.now, got.parsed
    state = replace(downloads.with_validators(polling_of(feed), got.reply, now), failing_since=0, not_before=0)
    news = _news(parsed, feed)
    gap = not news.overlaps and min(state.seen.held, len(news.entries)) > 1
    feed = _recovered(replace(feed, last_success=now), state)
    if parsed:
        feed = _with_news(downloads.described(feed, state, parsed, now), news, now)
    feed = _scheduled(moves.moved(job, feed), got.reply, gap, timing)
    state = polling_of(feed)
    history = with_poll(state.history, PastPoll(now, got.reply.status, len(got.reply.body), len(news.entries), gap))
    feed = replace(feed, polling=replace(state, history=history))
    feed, readings = twins.after_a_poll(feed, now) if feed.twins else (feed, [])
    readings += moves.announced(feed, parsed) if parsed else []
    return Polled(feed, polled=True, entries=news.entries, corrections=news.corrections, gap=gap, readings=readings)


def _has_lost_its_list(feed: Feed, parsed: ParsedFeed) -> bool:
    return (
        parsed.format == PAGE and parsed.generator != WORDPRESS_API and articles.is_another_list(parsed.entries, feed)
    )


def _news(parsed: ParsedFeed | None, feed: Feed) -> News:
    if parsed and feed.is_substitute:
        return articles.news_on(parsed.entries, feed)
    return news_in(parsed.entries if parsed else [], polling_of(feed).seen, feed.first_seen, feed.last_entry)


def _recovered(feed: Feed, state: Polling) -> Feed:
    working = State.ACTIVE if state.seen.held else State.EMPTY
    return replace(feed, state=feed.state if feed.works else working, failure=None, failures=0, polling=state)


def _with_news(feed: Feed, news: News, now: int) -> Feed:
    state = replace(polling_of(feed), seen=news.seen)
    if not news.entries:
        return replace(feed, polling=state)
    # Dates in the future, as a calendar's are, or long past tell nothing of when the feed changes.
    posted = [entry.published if now - 2 * DAY < entry.published <= now else now for entry in news.entries]
    rhythm = Rhythm.unpack(state.rhythm).with_posts(posted, now)
    last_entry = feed.last_entry if any(entry.published for entry in news.entries) else now
    return replace(feed, last_entry=last_entry, polling=replace(state, rhythm=rhythm.pack()))


def _scheduled(feed: Feed, reply: Reply, gap: bool, timing: Timing) -> Feed:
    state, now = polling_of(feed), timing.now
    rhythm, watched = Rhythm.unpack(state.rhythm), max(now - feed.first_seen, 0)
    if timing.every:
        wait, reason = timing.every, Reason.FIXED
    elif gap:
        wait, reason = timing.bounds[0], Reason.GAP
    else:
        max_age = _MAX_AGE.search(reply.headers.get("cache-control", "").lower())
        hint = max(state.ttl, int(max_age[1]) if max_age else 0)
        wait, reason = schedule.next_wait(rhythm, now, timing.bounds, watched=watched, hint=hint, luck=timing.luck)
    if watched > schedule.MEMORY:  # by now we know more than the feed's own dates tell
        feed = replace(feed, entries_per_month=round(rhythm.hourly_rate(now) * 24 * 30, 1))
    return replace(feed, polling=replace(state, due=now + wait, reason=reason))


def _after_failure(feed: Feed, failed: Failed, timing: Timing) -> Polled:
    now, failure, failures, state = timing.now, failed.failure, feed.failures + 1, polling_of(feed)
    due = now + schedule.backoff(failures, timing.every or timing.bounds[0], timing.luck)
    not_before = now + round(failed.wait) + 1 if failed.wait and failed.status else state.not_before
    state = replace(
        state,
        due=max(due, not_before),
        reason=Reason.RETRY if not_before > due else Reason.FAILING,
        not_before=not_before,
        failing_since=state.failing_since or now,
        moving_to="",
        moves_seen=0,
        history=with_poll(state.history, PastPoll(now, failed.status if failed.status >= 400 else failure)),
    )
    feed = replace(feed, failure=failure, failures=failures, polling=state)
    is_lost = failure not in BUSY and failure is not Failure.BARRED and failures % FAILURES_BEFORE_SEARCH == 0
    feed = replace(feed, state=_state_after(feed, now - state.failing_since))
    has_left = failure is Failure.GONE or (failure in (Failure.ANOTHER_FEED, *LISTLESS) and failures == 1)
    return Polled(feed, polled=True, search_again=is_lost or has_left)


def _state_after(feed: Feed, seconds_failing: int) -> State:
    if feed.failure is Failure.GONE:
        return State.RETIRED
    if feed.failure is Failure.BARRED:
        return State.UNVERIFIED
    return State.DEAD if feed.failures >= FAILURES_BEFORE_SEARCH and seconds_failing >= DEAD_AFTER else feed.state
