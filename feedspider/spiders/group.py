"""The base of the spiders that crawl groups."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar
from urllib.parse import quote

from feedspider.config import checked, count, items
from feedspider.engine.run import MAX_SITES_SUMMED_UP
from feedspider.errors import WrongCall
from feedspider.output.terminal import ending, plural, program, say
from feedspider.read.lists.reading import is_file
from feedspider.read.lists.seeds import Seed, read_seeds, starter_hubs, starter_seeds
from feedspider.spiders.base import FrontierSpider
from feedspider.store.activity import Activity
from feedspider.store.catalogue import Catalogue
from feedspider.store.frontier import Frontier
from feedspider.store.seeds import plant
from feedspider.store.sites import Sites
from feedspider.web import groups
from feedspider.work import View

_RULES = ("max_pages", "max_domain_pages", "include", "require", "exclude")
_TENDING_SECONDS = 600


def view_for(group: groups.Group, arguments: Mapping[str, Any], known: Sequence[str] = ()) -> View:
    """`arguments` are those given with -a; `known` names any that the caller reads itself."""
    # Scrapyd passes its own, which start with an underscore.
    if unknown := [name for name in arguments if name not in (*_RULES, *known) and not name.startswith("_")]:
        raise WrongCall(f"there is no argument {unknown[0]!r}; the arguments are {', '.join((*known, *_RULES))}")
    view = View(mask=groups.selection(group))
    for name in _RULES:
        if (value := arguments.get(name)) is not None:
            if name.startswith("max_"):
                setattr(view, name, checked(name, value, count))
            else:
                setattr(view, name, [quote(term, safe="%/:=&?~+,;@!*'()[]$").lower() for term in items(value)])
    return view


class CrawlingSpider(FrontierSpider):
    hubs: Sequence[Seed] = ()
    _tended = 0.0

    def open_views(self, views: list[View], seeds: Sequence[Seed] = ()) -> None:
        run = self.run
        run.frontier, run.views = Frontier(run.store, views[0].max_pages), views
        for view in views:
            run.frontier.open_view(view, seeds)
        plant(run.store, [*seeds, *self.hubs], views[0])
        self._tended = time.monotonic()

    def tend(self, last: bool = False) -> None:
        if time.monotonic() - self._tended > _TENDING_SECONDS:
            for view in self.run.views:
                if not view.id.startswith("@"):
                    self.run.frontier.keep_view(view)
            self.run.frontier.seed(self.current_hubs())  # a hub falls due again after a day
            self._tended = time.monotonic()

    def current_hubs(self) -> Sequence[Seed]:
        return self.hubs

    def queue_length(self, activity: Activity) -> int:
        return activity.lanes_with_work(self.run.views)

    def progress(self, queue: int, rate: float) -> str:
        totals, latest = self.run.totals, self.run.latest_find
        found = f"{plural(totals['pages'], 'page')} | {plural(totals['feeds'], 'feed')}"
        line = f"{found} | {plural(queue, 'domain')} queued | {rate:.0f} requests/s"
        if not (queue or rate or self.ends):
            return f"{found} | idle: nothing is queued"
        return f"{line} | latest: {latest}" if latest else line

    def work_done(self, reason: str, seconds: float) -> str:
        totals = self.run.totals
        cost = f"{plural(totals['pages'], 'page')} and {plural(totals['requests'], 'request')}"
        return f"{ending(reason, seconds)}: {plural(totals['feeds'], 'new feed')} from {cost}."


class GroupSpider(CrawlingSpider):
    group: ClassVar[groups.Group]

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self._view = view = view_for(self.group, arguments, ("seeds", "hubs", "column"))
        given = {name: arguments.get(name) for name in ("seeds", "hubs")}
        lists = {
            name: [value] if is_file(str(value)) else items(value) for name, value in given.items() if value is not None
        }
        if self.group is groups.CUSTOM:
            view.mask, view.anywhere = 0, bool(view.include or view.require)
            view.scoped = not view.anywhere
            if view.scoped and "seeds" not in lists:
                raise WrongCall("the custom group needs -a seeds=, -a include= or -a require=")
        if "seeds" in lists:
            self._seeds = read_seeds(lists["seeds"], self.group.bit, say, arguments.get("column", ""))
        else:
            self._seeds, self.hubs = starter_seeds(self.group), starter_hubs()
        if "hubs" in lists:
            self.hubs = read_seeds(lists["hubs"], 0, say, hub=True) if lists["hubs"] else []
        view.hubs = bool(self.hubs)

    def prepare(self) -> None:
        self.open_views([self._view], self._seeds)

    def group_names(self) -> list[str]:
        return [self.name]

    def summary(self, reason: str, seconds: float) -> Iterator[str]:
        run, totals = self.run, self.run.totals
        listed = Catalogue(run.store).listed_by_groups()
        whole = self.group in (groups.ALL, groups.CUSTOM)
        in_all = sum(number for mask, number in listed.items() if whole or mask & self.group.bit)
        yield f"{self.work_done(reason, seconds)} The catalogue has {in_all:,}{'' if whole else ' in ' + self.name}."
        if 0 < len(run.sites) <= MAX_SITES_SUMMED_UP:
            outcomes = Counter(row.outcome for row in Sites(run.store).rows(run.sites))
            yield "Sites: " + ", ".join(f"{outcome} {number:,}" for outcome, number in outcomes.most_common()) + "."
        if reason != "finished":
            yield "Nothing is lost: the same command goes on from here."
        elif not totals["requests"]:
            yield f"All of this has been crawled before. Raise -a max_pages= to go deeper, or run `{program()} reset`."
        yield f"Next: {program()} export{'' if whole else ' --group ' + self.name} -o feeds.opml"
