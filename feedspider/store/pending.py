"""A new entry on its way to the stream. It waits while its link is checked."""

import msgspec
from xxhash import xxh3_64_hexdigest

from feedspider.decide.identity import content_key
from feedspider.model.entries import Entry
from feedspider.model.feeds import Listing
from feedspider.model.jobs import Duty, LinkCheck, NewJob
from feedspider.model.rows import entry_row
from feedspider.store.queues import job_entry
from feedspider.store.records import Pending
from feedspider.web.places import place_of_site


def pending_entry(feed: Listing, entry: Entry, now: int, check: bool, correction: bool = False) -> Pending:
    text = msgspec.json.encode(entry_row(entry, feed, now, correction))[:-1] + b',"link_status":'
    if not entry.url or correction:
        return Pending(text, {})
    domain = place_of_site(feed.sites[0]).domain
    story = xxh3_64_hexdigest(f"{domain} {entry.url} {entry.published}".encode() + content_key(entry))
    if not check:
        return Pending(text, {"story": story})
    job = NewJob(LinkCheck(url=entry.url.partition("#")[0], story=story), duty=Duty.LINKS)
    return Pending(text, {"story": story, "check": job_entry(job)})
