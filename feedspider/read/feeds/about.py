"""What a download says about the feed as a whole: what it is on, and how lively it is."""

from collections import Counter

from feedspider.model.entries import ParsedFeed

MAX_DESCRIPTION = 300
MAX_SUBJECTS = 8
_MAX_SUBJECT_LENGTH = 40
_DAY = 86400


def description_of(feed: ParsedFeed) -> str:
    return feed.description[:MAX_DESCRIPTION]


def subjects_of(feed: ParsedFeed) -> tuple[str, ...]:
    """Its own categories, then the commonest of its entries'."""
    uses = Counter(category for entry in feed.entries[:100] for category in entry.categories)
    subjects = dict.fromkeys([*feed.categories, *(category for category, _ in uses.most_common())])
    return tuple(subject for subject in subjects if len(subject) <= _MAX_SUBJECT_LENGTH)[:MAX_SUBJECTS]


def last_entry_of(feed: ParsedFeed, known: int, now: int) -> int:
    """`known` is what was thought until now. Where entries have no dates, the feed's own stands in."""
    dates = [entry.published for entry in feed.entries if entry.published]
    if past := [date for date in dates if date <= now]:
        return max(known, *past)
    if known or not feed.entries:
        return known
    return now if dates else min(feed.built, now)  # a calendar's dates are all to come


def entries_per_month(feed: ParsedFeed, now: int) -> float | None:
    """Over the time that its entries cover, or the last year if that is shorter. None if they have no dates."""
    dates = sorted(entry.published for entry in feed.entries if 0 < entry.published <= now)
    if not dates:
        return None if feed.entries else 0.0
    start = max(dates[0], now - 365 * _DAY)
    since_then = sum(date > start for date in dates) or int(start == dates[0])
    return round(since_then * 30 * _DAY / max(now - start, _DAY if len(dates) > 1 else 30 * _DAY), 1)
