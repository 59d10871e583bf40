"""The base of the spiders that crawl sites."""

import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from feedspider.actions.plant import plant
from feedspider.config import checked, count, items, switch
from feedspider.errors import WrongCall
from feedspider.model.groups import ALL, Group
from feedspider.model.seeds import Seed
from feedspider.model.views import CrawlView, Terms
from feedspider.spiders.base import FrontierSpider
from feedspider.store.frontier import Frontier
from feedspider.store.views import Views
from feedspider.terminal import ending, plural

_CAPS = ("max_pages", "max_domain_pages")
_TERMS = ("include", "require", "exclude")
_TENDING_SECONDS = 600


def view_for(group: Group, arguments: Mapping[str, Any], known: Sequence[str] = ()) -> CrawlView:
    """`arguments` are those given with -a; `known` names any that the caller reads itself."""
    allowed = (*known, *_CAPS, *_TERMS, "thorough")
    # Scrapyd passes its own, which start with an underscore.
    if unknown := [name for name in arguments if name not in allowed and not name.startswith("_")]:
        raise WrongCall(f"there is no argument {unknown[0]!r}; the arguments are {', '.join(allowed)}")
    caps = {name: checked(name, arguments[name], count) for name in _CAPS if arguments.get(name) is not None}
    terms = Terms(*(tuple(map(_as_in_an_address, items(arguments.get(name) or ""))) for name in _TERMS))
    thorough = checked("thorough", arguments.get("thorough") or False, switch)
    groups = frozenset() if group == ALL else frozenset({group.name})
    return CrawlView(groups=groups, anywhere=group == ALL, terms=terms, thorough=thorough, **caps)


def _as_in_an_address(term: str) -> str:
    return quote(term, safe="%/:=&?~+,;@!*'()[]$").lower()


class CrawlingSpider(FrontierSpider):
    _views: Sequence[CrawlView] = ()
    _tended = 0.0

    def open_views(self, views: Sequence[CrawlView], seeds: Sequence[Seed] = ()) -> None:
        run = self.run
        self._views = [Views(run.store).open(view, seeds) for view in views]
        run.frontier, run.views = Frontier(run.store, views[0].max_pages), list(self._views)
        plant(run.store, [*seeds, *self.hubs()], self._views[0])
        self._tended = time.monotonic()

    def hubs(self) -> Sequence[Seed]:
        return ()

    def tend(self, last: bool = False) -> None:
        if time.monotonic() - self._tended > _TENDING_SECONDS:
            for view in self._views:
                Views(self.run.store).keep(view.id)
            Views(self.run.store).drop_idle()
            plant(self.run.store, self.hubs())  # a hub falls due again after a day
            self._tended = time.monotonic()

    def queue_length(self) -> int:
        return Views(self.run.store).lanes_with_work(self.run.views)

    def progress(self, queue: int, rate: float) -> str:
        totals, latest = self.run.tally.totals, self.run.tally.latest_find
        found = f"{plural(totals['pages'], 'page')} | {plural(totals['feeds'], 'feed')}"
        if not (queue or rate or self.ends):
            return f"{found} | idle: nothing is queued"
        line = f"{found} | {plural(queue, 'domain')} queued | {rate:.0f} requests/s"
        return f"{line} | latest: {latest}" if latest else line

    def work_done(self, reason: str, seconds: float) -> str:
        totals = self.run.tally.totals
        cost = f"{plural(totals['pages'], 'page')} and {plural(totals['requests'], 'request')}"
        return f"{ending(reason, seconds)}: {plural(totals['feeds'], 'new feed')} from {cost}."
