"""What `show` prints."""

import time
from typing import Any

from feedspider.decide.history import polls_in
from feedspider.decide.schedule import REASONS
from feedspider.decide.verdicts import SiteRow
from feedspider.model.feeds import Feed, iso
from feedspider.output.terminal import result


def of_feed(feed: Feed, due: float | None) -> dict[str, Any]:
    """`due` is its time in the schedule."""
    facts = feed.fields(time.time()) | {"sites": feed.sites, "problem": feed.note}
    if state := feed.polling:
        facts |= {"etag": state.etag, "last_modified": state.modified, "moving_to": state.moving_to}
        if feed.tier:
            why = "it was made due" if due and due < state.due else REASONS[state.reason]
            facts |= {"next_poll": iso(due or state.due), "next_poll_reason": why}
        else:
            left_out = "comment feeds" if feed.kind == "comments" else "feeds without meaningful titles"
            facts["not_polled"] = (
                f"it is {feed.state}" if not feed.works else f"{left_out} are polled only if added by hand"
            )
        facts["polls"] = [
            {
                "time": iso(poll.time),
                "status": poll.status,
                "bytes": poll.size,
                "new_entries": poll.new,
                "gap": poll.gap,
            }
            for poll in polls_in(state.history)
        ]
    return facts


def of_site(site: SiteRow) -> dict[str, Any]:
    now = time.time()
    feeds = [
        {"status": feed.status(now), "kind": feed.kind, "url": feed.url, "title": feed.title} for feed in site.feeds
    ]
    return site.fields() | {"links_queued": site.queued, "feeds": sorted(feeds, key=lambda feed: feed["url"])}


def _line(item: Any) -> str:
    if not isinstance(item, dict):
        return str(item)
    if "bytes" not in item:
        return "  ".join(item.values())
    gap = "  (entries may have been missed)" * item["gap"]
    return f"{item['time']}  {item['status']}  {item['bytes']:,} bytes  {item['new_entries']} new{gap}"


def print_facts(facts: dict[str, Any]) -> None:
    for name, value in facts.items():
        values = [", ".join(value)] if name in ("groups", "sites") else value if isinstance(value, list) else [value]
        for number, each in enumerate(each for each in values if each not in ("", None)):
            result(f"{'' if number else name.replace('_', ' ') + ':':<18}{_line(each)}")
