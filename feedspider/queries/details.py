"""All that is known of one feed or one site."""

import time

from feedspider.decide.history import PastPoll, polls_in
from feedspider.model.failures import Failure
from feedspider.model.feeds import UNLISTED_KINDS, Feed, Polling, Reason
from feedspider.model.rows import Row, SiteSummary, feed_row, iso, site_row
from feedspider.store.connection import Store
from feedspider.store.timetable import Timetable

_REASONS = {
    Reason.NEW: "a new feed starts at 30 minutes",
    Reason.RHYTHM: "its rhythm of posting",
    Reason.LEAST: "the shortest wait of its tier",
    Reason.MOST: "the longest wait of its tier",
    Reason.FIXED: "the fixed schedule",
    Reason.HINT: "the feed's Cache-Control or ttl",
    Reason.RETRY: "the server's Retry-After",
    Reason.FAILING: "backing off after failures",
    Reason.GAP: "entries may have been missed between the last two polls",
    Reason.ALIAS: "a new address has been found for it",
    Reason.CLOCK: "its last poll was made under a wrong clock",
}


def of_feed(store: Store, feed: Feed) -> Row:
    facts = feed_row(feed, time.time()) | {"sites": list(feed.sites), "problem": str(feed.failure or "")}
    if state := feed.polling:
        facts |= {
            "etag": state.etag,
            "last_modified": state.modified,
            "moving_to": state.moving_to if state.moves_seen else "",
        }
        facts |= _next_poll(state, Timetable(store).due(feed)) if feed.tier else {"not_polled": _why_not_polled(feed)}
        facts["polls"] = [_poll_row(poll) for poll in polls_in(state.history)]
    return facts


def _next_poll(state: Polling, scheduled: float | None) -> Row:
    why = "it was made due" if scheduled and scheduled < state.due else _REASONS[state.reason]
    return {"next_poll": iso(scheduled or state.due), "next_poll_reason": why}


def _why_not_polled(feed: Feed) -> str:
    if not feed.works:
        return f"it is {feed.state}"
    which = UNLISTED_KINDS.get(feed.kind) or "feeds without meaningful titles"
    return f"{which} are polled only if added by hand"


def _poll_row(poll: PastPoll) -> Row:
    status = poll.status if poll.status >= 100 else str(Failure(poll.status))
    return {"time": iso(poll.time), "status": status, "bytes": poll.size, "new_entries": poll.new, "gap": poll.gap}


def of_site(site: SiteSummary) -> Row:
    now = time.time()
    feeds = [
        {"status": feed.status(now), "kind": str(feed.kind), "url": feed.url, "title": feed.title}
        for feed in sorted(site.feeds, key=lambda feed: feed.url)
        if not feed.is_substitute
    ]
    return site_row(site) | {"links_queued": site.links_queued, "feeds": feeds}
