"""The steps of the poller: read the reply, ask `decide`, and record what it says."""

import logging
import time

from feedspider.actions.polls import put_off, record_poll
from feedspider.decide import downloads, moves, polls, redirects
from feedspider.decide.candidates import CANDIDATE_TRIES
from feedspider.decide.link_checks import asked_with_get
from feedspider.decide.polls import Download, Polled
from feedspider.decide.searches import searches_for
from feedspider.engine.answers import failure_or_redirect
from feedspider.engine.parsing import parse
from feedspider.engine.run import Run
from feedspider.engine.turns import Turn
from feedspider.model.answers import Failed, Redirect
from feedspider.model.failures import Failure
from feedspider.model.feeds import PAGE, Feed, polling_of
from feedspider.model.jobs import Duty, LinkCheck, NewJob, Poll, Verify
from feedspider.model.outcomes import Outcome
from feedspider.model.replies import Reply
from feedspider.read.pages import markup
from feedspider.read.pages.declared import declared_feeds
from feedspider.read.sniff import Body, sniff
from feedspider.store.entries import Entries
from feedspider.terminal import plural

logger = logging.getLogger(__name__)


class Poller:
    def __init__(self, run: Run, every: int) -> None:
        """`every` is a fixed schedule, in seconds."""
        self._run, self._every = run, every

    def give_address(self, turn: Turn, job: Poll) -> bool:
        """False if the feed may not be fetched now. The turn is then over."""
        if addressed := polls.with_address(job, turn.context.feed, turn.lease.site, time.time()):
            turn.job = addressed
            return True
        put_off(self._run.store, job.feed, 0)
        self._run.finish(turn, Outcome())
        return False

    async def poll(self, turn: Turn, job: Poll, reply: Reply) -> None:
        run, feed = self._run, turn.context.feed
        assert feed
        if reply.failure is Failure.BLOCKLISTED:
            await run.patiently(put_off, run.store, feed.id, reply.wait)
            return run.finish(turn, Outcome())
        got = failure_or_redirect(reply, feed.is_substitute) or await _download_in(reply, job, feed)
        if isinstance(got, Redirect):
            if outcome := redirects.follow(job, got, int(time.time())):
                return run.finish(turn, outcome)
            got = Failed(Failure.REDIRECTS)
        if isinstance(got, Failed):
            got = moves.own_failure(job, got)
            if stand_in := moves.next_stand_in(job, feed, got):
                return run.finish(turn, Outcome(jobs=[NewJob(stand_in)]))
        polled = await run.patiently(record_poll, run.store, job, turn.lease.record, got, self._every)
        if not polled:
            return run.finish(turn, Outcome())
        self._count(turn, got, polled)
        _log_changes(feed, polled)
        return run.finish(turn, Outcome(jobs=_following(polled) + _feeds_now_declared(got, feed)))

    def _count(self, turn: Turn, got: Download | Failed, polled: Polled) -> None:
        run = self._run
        if isinstance(got, Failed):
            return run.count(turn, "poll failed")
        if got.reply.status == 304:
            run.count(turn, "poll 304")
            run.count(turn, "bytes saved", polling_of(polled.feed).size)
        else:
            run.count(turn, "poll changed" if got.parsed else "poll unchanged")
            run.count(turn, "bytes polled", len(got.reply.body))
        if polled.entries:
            run.count(turn, "entries", len(polled.entries))
        if polled.gap:
            run.count(turn, "gaps")
        return None

    async def check_link(self, turn: Turn, job: LinkCheck, reply: Reply) -> None:
        got = failure_or_redirect(reply)
        followed = redirects.follow(job, got, int(time.time())) if isinstance(got, Redirect) else None
        outcome = followed or asked_with_get(job, reply.status)
        if not outcome:
            await self._run.patiently(Entries(self._run.store).publish, job.story, reply.status or None)
        self._run.finish(turn, outcome or Outcome())


def _log_changes(before: Feed, polled: Polled) -> None:
    feed = polled.feed
    if feed.failures and not before.failures:
        logger.warning("%s has started to fail: %s", feed.url, feed.failure)
    if before.failures and not feed.failures:
        logger.warning("%s has recovered, after %s", feed.url, plural(before.failures, "failure"))
    if feed.url != before.url:
        logger.warning("%s has moved to %s", before.url, feed.url)
    if polled.gap:
        logger.warning("Entries of %s may have been missed: two polls in a row share none", feed.url)


def _following(polled: Polled) -> list[NewJob]:
    return [*map(NewJob, polled.readings), *(searches_for(polled.feed) if polled.search_again else ())]


def _feeds_now_declared(got: Download | Failed, feed: Feed) -> list[NewJob]:
    """A page that is followed for want of a feed may gain one."""
    if isinstance(got, Failed) or not got.parsed or feed.format != PAGE or sniff(got.reply.body) is not Body.HTML:
        return []
    declared = declared_feeds(markup.parse(got.reply), got.reply.headers.get("link", ""), keep_narrow=False)
    jobs = [Verify(url=each.url, way=each.way, found_on=got.reply.url, tries=CANDIDATE_TRIES) for each in declared[:3]]
    return [NewJob(job, duty=Duty.REPAIR) for job in jobs]


async def _download_in(reply: Reply, job: Poll, feed: Feed) -> Download | Failed:
    is_trusted = moves.is_at_a_trusted_address(job, feed)
    if is_trusted and not downloads.has_changed(polling_of(feed), reply):
        return Download(reply)
    parsed = await parse(reply, as_page=feed.is_substitute)
    if isinstance(parsed, Failure):
        return Failed(parsed)
    if is_trusted or moves.is_same_publication(feed, job.url, parsed):
        return Download(reply, parsed)
    return Failed(Failure.ANOTHER_FEED)
