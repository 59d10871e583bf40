"""Which anchors a worker has lately seen on each site. A site's menus are most of every page, and need reading once."""

from feedspider.read.pages.markup import Anchor

_ROOTED = ("/", "http", "#")
_GENERATION = 80_000


class AnchorMemory:
    def __init__(self) -> None:
        self._recent: set[int] = set()
        self._older: set[int] = set()

    def unseen(self, context: object, url: str, anchors: list[Anchor]) -> list[Anchor]:
        """The anchors that are new in `context`. A relative address means something else in each folder."""
        if not anchors:
            return []
        here, folder = hash(context), hash((context, url.partition("?")[0].rpartition("/")[0]))
        recent, older, fresh = self._recent, self._older, []
        for anchor in anchors:
            href, element = anchor
            key = hash(element) ^ (here if href.startswith(_ROOTED) else hash(url) if href[:1] == "?" else folder)
            if key not in recent:
                recent.add(key)
                if key not in older:
                    fresh.append(anchor)
        if len(recent) > _GENERATION:
            self._recent, self._older = set(), recent
        return fresh
