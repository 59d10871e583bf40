"""Which remembered entry each of a feed's entries is.

Id, link, title, date and text each vote for or against, and a tie means a new entry. A value that several entries share
has no vote for, and a part that the publisher has just rewritten throughout the feed has no vote against.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from feedspider.decide.marks import Mark

_PARTS = ("id", "link", "title", "date", "words")
_NAMING_PARTS = ("id", "link", "title", "words")
_MOST_RIVALS = 20  # a value that more entries have names none of them

Value = tuple[str, int]  # a part, and its hash


def match(fresh: Sequence[Mark], remembered: Sequence[Mark], redated: Sequence[bool]) -> dict[int, int]:
    """For each fresh entry that is known, its position and that of the remembered one.

    `redated` says of each fresh entry whether its date is only that of its last change.
    """
    position = {mark: at for at, mark in enumerate(remembered)}
    matches = {at: position[mark] for at, mark in enumerate(fresh) if mark in position}
    if len(matches) == len(fresh):
        return matches
    shared = _shared_values(fresh) | _shared_values(remembered)
    taken = set(matches.values())
    pairs = list(_possible_pairs(fresh, remembered, matches))
    rewritten = _rewritten_parts([(fresh[new], remembered[old]) for new, old in pairs], shared, len(matches))
    votes = {(new, old): _votes(fresh[new], remembered[old], shared, rewritten, redated[new]) for new, old in pairs}
    for new, old in sorted(pairs, key=votes.__getitem__, reverse=True):
        if votes[new, old] > 0 and new not in matches and old not in taken:
            matches[new] = old
            taken.add(old)
    return matches


def _values(mark: Mark, parts: Sequence[str]) -> list[Value]:
    return [(part, value) for part in parts if (value := getattr(mark, part))]


def _shared_values(marks: Sequence[Mark]) -> set[Value]:
    uses = Counter(value for mark in marks for value in _values(mark, _PARTS))
    return {value for value, count in uses.items() if count > 1}


def _possible_pairs(
    fresh: Sequence[Mark], remembered: Sequence[Mark], matches: dict[int, int]
) -> Iterator[tuple[int, int]]:
    holders = defaultdict(list)
    for old in sorted(set(range(len(remembered))) - set(matches.values())):
        for value in _values(remembered[old], _NAMING_PARTS):
            holders[value].append(old)
    for new, mark in enumerate(fresh):
        if new not in matches:
            rivals = [holders[value] for value in _values(mark, _NAMING_PARTS)]
            yield from (
                (new, old) for old in sorted({old for each in rivals if len(each) <= _MOST_RIVALS for old in each})
            )


def _differs(one: Mark, other: Mark, part: str) -> bool:
    first, second = getattr(one, part), getattr(other, part)
    return bool(first and second) and first != second


def _agrees(one: Mark, other: Mark, part: str) -> bool:
    return bool(getattr(one, part)) and getattr(one, part) == getattr(other, part)


def _is_plainly_same(new: Mark, old: Mark, shared: set[Value]) -> bool:
    """Whatever has happened to its id and its link."""
    name = "title" if new.title else "words"
    if not _agrees(new, old, name) or (name, getattr(new, name)) in shared:
        return False
    return _agrees(new, old, "date") or not _differs(new, old, "words")


def _rewritten_parts(pairs: list[tuple[Mark, Mark]], shared: set[Value], unchanged: int) -> set[str]:
    """The parts that have changed in most of the entries that are plainly the same."""
    same = [pair for pair in pairs if _is_plainly_same(*pair, shared)]
    if len(same) < 3:  # too few to tell a rewriting from a notice that is issued again, unless the dates tell
        same = [pair for pair in same if _agrees(*pair, "date") or (len(same) > 1 and not _differs(*pair, "date"))]
    return {part for part in _PARTS if 2 * sum(_differs(*pair, part) for pair in same) > len(same) + unchanged}


def _votes(new: Mark, old: Mark, shared: set[Value], rewritten: set[str], redated: bool) -> int:
    total = 0
    for part in _PARTS:
        weight = 4 if part == "id" and not new.id_is_link else 2
        if _agrees(new, old, part) and (part, getattr(new, part)) not in shared:
            total += weight + (part == "date" and new.has_time)
        elif _differs(new, old, part) and part not in rewritten:
            is_an_edit = part == "date" and redated and _agrees(new, old, "id")
            total -= 0 if is_an_edit else weight
    return total
