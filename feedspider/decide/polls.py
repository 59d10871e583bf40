"""What a poll does to a feed's record."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from feedspider.decide import downloads, schedule
from feedspider.decide.history import PastPoll, with_poll
from feedspider.decide.identity import content_key, plain_title, unpack
from feedspider.decide.novelty import News, news_in
from feedspider.decide.schedule import DAY, Rhythm
from feedspider.model.answers import Failed
from feedspider.model.entries import Entry, ParsedFeed
from feedspider.model.failures import BUSY, Failure
from feedspider.model.feeds import Change, Feed, Polling, Reason, State
from feedspider.model.jobs import Poll, StandIn
from feedspider.model.replies import Reply
from feedspider.web.places import place_of

MOVES_TO_BELIEVE = 3
FAILURES_BEFORE_ALIAS = 3
FAILURES_BEFORE_SEARCH = 5
ALIASES_TRIED = 4
DEAD_AFTER = 3 * DAY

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


def polling_of(feed: Feed) -> Polling:
    assert feed.polling, "only a verified feed is polled"
    return feed.polling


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


def is_same_feed(feed: Feed, parsed: ParsedFeed) -> bool:
    shares_an_entry = not set(unpack(polling_of(feed).sketch)).isdisjoint(map(content_key, parsed.entries))
    return shares_an_entry or plain_title(parsed.title) == plain_title(feed.title)


def own_failure(job: Poll, failed: Failed) -> Failed:
    """An alias's failure is not the feed's."""
    return Failed(job.stand_in.failure, job.stand_in.status) if job.stand_in else failed


def next_stand_in(job: Poll, feed: Feed, failed: Failed) -> Poll | None:
    """The poll of an alias, if one should be tried before this failure is recorded."""
    number = job.stand_in.number + 1 if job.stand_in else 0
    is_gone = failed.failure in (Failure.GONE, Failure.PARKED)
    is_dying = failed.failure not in BUSY and feed.failures + 1 >= FAILURES_BEFORE_ALIAS
    if number >= min(len(feed.aliases), ALIASES_TRIED) or not (is_gone or is_dying):
        return None
    stand_in = StandIn(number, failed.failure, failed.status)
    return Poll(url=feed.aliases[number], feed=feed.id, scheduled_as=job.scheduled_as, stand_in=stand_in)


def after_poll(job: Poll, feed: Feed, got: Download | Failed, timing: Timing) -> Polled:
    if isinstance(got, Failed):
        return _after_failure(feed, got, timing)
    now, parsed = timing.now, got.parsed
    is_same = not parsed or is_same_feed(feed, parsed)
    state = replace(downloads.with_validators(polling_of(feed), got.reply, now), failing_since=0, not_before=0)
    news = news_in(parsed.entries if parsed else [], state.seen, feed.first_seen, feed.last_entry)
    gap = not news.overlaps and min(state.seen.held, len(news.entries)) > 1
    feed = _recovered(feed, state)
    if parsed:
        feed = _with_news(downloads.described(feed, state, parsed, now), news, now)
    feed = _scheduled(_moved(job, feed, is_same), got.reply, gap, timing)
    state = polling_of(feed)
    history = with_poll(state.history, PastPoll(now, got.reply.status, len(got.reply.body), len(news.entries), gap))
    feed = replace(feed, polling=replace(state, history=history))
    return Polled(feed, polled=True, entries=news.entries, corrections=news.corrections, gap=gap)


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


def _moved(job: Poll, feed: Feed, is_same: bool) -> Feed:
    """An alias that works takes over at once. A permanent redirect must last for several polls."""
    if job.stand_in:
        return _at_address(feed, job.lasting_url)
    state = polling_of(feed)
    target = job.lasting_url if is_same and job.route.via and job.lasting_url != feed.url else ""
    if not target and not state.moving_to:
        return feed
    moves_seen = state.moves_seen + 1 if target == state.moving_to else int(bool(target))
    if moves_seen >= MOVES_TO_BELIEVE:
        return _at_address(feed, target)
    return replace(feed, polling=replace(state, moving_to=target, moves_seen=moves_seen))


def _at_address(feed: Feed, url: str) -> Feed:
    state = replace(polling_of(feed), moving_to="", moves_seen=0, ignored_etags=0)
    return replace(feed, url=url, aliases=tuple(sorted({*feed.aliases, feed.url} - {url})), polling=state)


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
    return Polled(feed, polled=True, search_again=is_lost or failure is Failure.GONE)


def _state_after(feed: Feed, seconds_failing: int) -> State:
    if feed.failure is Failure.GONE:
        return State.RETIRED
    if feed.failure is Failure.BARRED:
        return State.UNVERIFIED
    return State.DEAD if feed.failures >= FAILURES_BEFORE_SEARCH and seconds_failing >= DEAD_AFTER else feed.state
