"""Which anchors a worker has lately seen on each site. A site's menus are most of every page, and need reading once."""

from feedspider.discovery.page import Anchors

_GENERATION = 120_000


class AnchorMemory:
    def __init__(self) -> None:
        self._recent: set[int] = set()
        self._older: set[int] = set()

    def unseen(self, context: object, url: str, anchors: Anchors) -> Anchors:
        """The anchors that are new in `context`. A relative address means something else in each folder."""
        here, folder = hash(context), hash((context, url.partition("?")[0].rpartition("/")[0]))
        recent, older, fresh = self._recent, self._older, []
        for anchor in anchors:
            href = anchor[0]
            key = hash(anchor[1]) ^ (
                here if href[:1] in "/#" or href[:4] == "http" else folder if href[0] != "?" else hash(url)
            )
            if key not in recent:
                recent.add(key)
                if key not in older:
                    fresh.append(anchor)
        if len(recent) > _GENERATION:
            self._recent, self._older = set(), recent
        return fresh
