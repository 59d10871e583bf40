"""Which of the catalogue's feeds a user means."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Self

from feedspider.config import duration, items
from feedspider.errors import WrongCall
from feedspider.model.feeds import STATUSES, TIERS, UNLISTED_KINDS, Event, Kind, Listing
from feedspider.model.groups import ALL, Groups, Names
from feedspider.web.text import folded

Choices = str | Sequence[str] | None  # several, as a list or with commas between
Moment = str | date | None


def moment(when: str | date, option: str = "--since") -> float:
    """Unix time, from a date, a time (UTC unless it says otherwise), an age such as 7d, or "now"."""
    text = str(when).strip()
    try:
        return time.time() - (0 if text.lower() == "now" else duration(text))
    except ValueError:
        pass
    try:
        parsed = datetime.fromisoformat(text)
    except ValueError:
        raise WrongCall(
            f"{option} must be a date or a time such as 2027-01-31T08:00, or an age such as 7d, not {text!r}"
        ) from None
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()


def groups_named(names: Choices, groups: Groups) -> Names:
    """None at all selects everything."""
    chosen = {groups.named(name) for name in items(names or "")}
    return frozenset() if ALL in chosen else frozenset(group.name for group in chosen)


def _among(option: str, given: Choices, allowed: Sequence[str]) -> frozenset[str]:
    chosen = frozenset(part.lower() for part in items(given or ""))
    if unknown := sorted(chosen - set(allowed)):
        raise WrongCall(f"{option} has no value {unknown[0]!r}; the values are {', '.join(allowed)}")
    return chosen


def _languages(given: Choices) -> frozenset[str]:
    codes = frozenset(code.lower().replace("_", "-").partition("-")[0] for code in items(given or ""))
    if wrong := sorted(code for code in codes if not (code.isalpha() and 2 <= len(code) <= 3)):
        raise WrongCall(f"--language takes codes such as en or sv, not {wrong[0]!r}")
    return codes


@dataclass(frozen=True)
class FeedFilter:
    groups: Names = frozenset()
    organization: str = ""
    statuses: frozenset[str] = frozenset()
    kinds: frozenset[str] = frozenset()
    languages: frozenset[str] = frozenset()
    tiers: frozenset[str] = frozenset()
    titled: bool | None = None
    since: int = 0
    changed_since: int = 0
    words: tuple[str, ...] = ()
    failing: bool = False
    substitutes: bool | None = False  # only those, or none of them; None for both
    everything: bool = False

    @classmethod
    def of(
        cls,
        known_groups: Groups,
        /,
        *,
        group: Choices = None,
        organization: str | None = None,
        status: Choices = None,
        kind: Choices = None,
        language: Choices = None,
        tier: Choices = None,
        titled: bool | None = None,
        since: Moment = None,
        changed_since: Moment = None,
        search: str | None = None,
        failing: bool = False,
        substitutes: bool | None = False,
        everything: bool = False,
    ) -> Self:
        """From the options of `export`."""
        return cls(
            groups=groups_named(group, known_groups),
            organization=folded(organization or ""),
            statuses=_among("--status", status, STATUSES),
            kinds=_among("--kind", kind, list(Kind)),
            languages=_languages(language),
            tiers=_among("--tier", tier, TIERS),
            titled=titled,
            since=int(moment(since)) if since else 0,
            changed_since=int(moment(changed_since, "--changed-since")) if changed_since else 0,
            words=tuple(folded(search or "").replace(",", " ").split()),
            failing=failing,
            substitutes=substitutes,
            everything=everything,
        )

    def for_sites(self) -> Self:
        unfit = {"status": self.statuses, "kind": self.kinds, "language": self.languages, "tier": self.tiers}
        given = unfit | {"titled": self.titled is not None, "since": self.since, "search": self.words}
        given |= {"changed-since": self.changed_since, "substitutes": self.substitutes, "failing": self.failing}
        if names := [name for name, value in given.items() if value]:
            raise WrongCall(f"--{names[0]} is for feeds, and cannot be used with --sites")
        return self

    def takes_owner(self, groups: Sequence[str], organization: str) -> bool:
        """The part of it that applies to sites too."""
        if self.groups and self.groups.isdisjoint(groups):
            return False
        return not self.organization or self.organization in folded(organization)

    def matches(self, feed: Listing, now: float) -> bool:
        return (
            self.takes_owner(feed.groups, feed.organization)
            and (feed.is_failing or not self.failing)
            and (feed.is_substitute or not self.substitutes)
            and feed.first_seen >= self.since
            and (feed.changed or feed.first_seen) >= self.changed_since
            and self._has_labels(feed, now)
            and self._has_words(feed)
        )

    def _has_labels(self, feed: Listing, now: float) -> bool:
        wanted = (self.statuses, feed.status(now)), (self.kinds, feed.kind), (self.languages, feed.language)
        if any(chosen and label not in chosen for chosen, label in wanted):
            return False
        return (not self.tiers or feed.tier in self.tiers) and self.titled in (None, feed.titled)

    def _has_words(self, feed: Listing) -> bool:
        if not self.words:
            return True
        text = folded(" ".join((feed.title, feed.description, *feed.categories)))
        return all(word in text for word in self.words)

    def left_out(self, feed: Listing) -> str:
        """Why a feed that matches is not listed unless it is asked for; nothing if it is listed."""
        if self.everything or self.failing:
            return ""
        if feed.is_substitute and self.substitutes is False:
            return "substitutes"
        is_asked_for = self.statuses or (self.changed_since and feed.event is Event.DIED)
        if not is_asked_for and not feed.works:
            return str(feed.state)
        return "" if self.kinds else UNLISTED_KINDS.get(feed.kind, "")
