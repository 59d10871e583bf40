"""Which anchors a worker has lately seen on each site. A site's menus are most of every page, and need reading once."""

from collections import defaultdict

from feedspider.read.pages.markup import Anchor

_ROOTED = ("/", "http", "#")
_GENERATION = 80_000


class AnchorMemory:
    def __init__(self) -> None:
        self._recent: dict[object, set[int]] = defaultdict(set)
        self._older: dict[object, set[int]] = {}
        self._size = 0

    def unseen(self, context: object, url: str, anchors: list[Anchor]) -> list[Anchor]:
        """The anchors that are new in `context`. A relative address means something else in each folder."""
        if not anchors:
            return []
        seen, folder, fresh = self._seen_in(context), url.partition("?")[0].rpartition("/")[0], []
        for anchor in [anchor for anchor in anchors if hash(anchor[1]) not in seen]:
            href, element = anchor
            key = hash(element if href.startswith(_ROOTED) else (element, url if href[:1] == "?" else folder))
            if key not in seen:
                seen.add(key)
                fresh.append(anchor)
        self._size += len(fresh)
        if self._size > _GENERATION:
            self._recent, self._older, self._size = defaultdict(set), self._recent, 0
        return fresh

    def _seen_in(self, context: object) -> set[int]:
        if context in self._older:
            kept = self._older.pop(context)
            self._recent[context] = kept if len(kept) < _GENERATION // 8 else set()
        return self._recent[context]
