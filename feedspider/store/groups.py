"""The groups that a store knows. It gives each a bit as it is first used, and keeps sets of groups as masks."""

from collections.abc import Iterable
from functools import lru_cache

import msgspec

from feedspider.errors import WrongCall
from feedspider.model.groups import BUNDLED, Group, Groups, Names
from feedspider.store.connection import Store, pairs


class StoredGroups(Groups):
    def __init__(self, bits: dict[str, int], rules: dict[str, str]) -> None:
        bundled = {group.name for group in BUNDLED}
        own = [name for name in sorted(rules, key=bits.__getitem__) if name not in bundled]
        super().__init__([*BUNDLED, *(msgspec.json.decode(rules[name], type=Group) for name in own)])
        self.bits, self.rules = bits, rules
        self.mask_of = lru_cache(maxsize=1000)(self._mask_of)
        self.names_of = lru_cache(maxsize=1000)(self._names_of)

    def _mask_of(self, names: Iterable[str]) -> int:
        return sum(self.bits.get(name, 0) for name in names)

    def _names_of(self, mask: int) -> Names:
        return frozenset(name for name, bit in self.bits.items() if mask & bit)


class GroupTable:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.now = StoredGroups({}, {})
        self.refresh()
        if missing := [group for group in BUNDLED if group.name not in self.now.rules]:
            self.add(missing)

    def refresh(self) -> None:
        """Take up the groups that other processes have added."""
        keys = [self._store.prefix + name for name in ("group-rules", "group-bits")]
        rules, bits = map(pairs, self._store.batch([("HGETALL", key) for key in keys]))
        if rules != self.now.rules:
            self.now = StoredGroups({name: int(bit) for name, bit in bits.items()}, rules)

    def add(self, groups: Iterable[Group]) -> None:
        """Or give one a new rule."""
        for group in groups:
            if not self._store.run("group", group.name, msgspec.json.encode(group)):
                raise WrongCall(f"the store has no room for the group {group.name}: it has {len(self.now.bits)}")
        self.refresh()

    def is_applied(self, group: Group) -> bool:
        """Whether what was stored before the group had this rule has been given its label."""
        return self._store.call("HGET", self._store.prefix + "groups-applied", group.name) == msgspec.json.encode(group)

    def note_applied(self, group: Group) -> None:
        self._store.call("HSET", self._store.prefix + "groups-applied", group.name, msgspec.json.encode(group))
