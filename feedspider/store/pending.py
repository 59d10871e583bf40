"""A new entry on its way to the stream. It waits while its link is checked."""

import msgspec

from feedspider.decide.stories import story_of
from feedspider.model.entries import Entry
from feedspider.model.feeds import Listing
from feedspider.model.jobs import Duty, LinkCheck, NewJob
from feedspider.model.rows import entry_row
from feedspider.store.queues import job_entry
from feedspider.store.records import Pending


def pending_entry(feed: Listing, entry: Entry, now: int, check: bool, correction: bool = False) -> Pending:
    text = msgspec.json.encode(entry_row(entry, feed, now, correction))[:-1]
    if not entry.url:
        return Pending(text, {})
    story, signs = story_of(entry, feed, correction)
    if not check:
        return Pending(text, {"story": story, "signs": signs})
    job = NewJob(LinkCheck(url=entry.url.partition("#")[0], story=story), duty=Duty.LINKS)
    return Pending(text, {"story": story, "signs": signs, "check": job_entry(job)})
