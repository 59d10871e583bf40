"""The base of the spiders that each crawl one group."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from msgspec.structs import replace

from feedspider.actions.label import establish
from feedspider.config import items
from feedspider.engine.tally import MAX_SITES_SUMMED_UP
from feedspider.errors import WrongCall
from feedspider.model.groups import ALL, BUNDLED, CUSTOM, Group
from feedspider.model.seeds import Seed
from feedspider.queries.sites import Summaries
from feedspider.read.lists.arguments import is_file
from feedspider.read.lists.seeds import read_seeds, starter_hubs, starter_seeds
from feedspider.spiders.crawl import CrawlingSpider, view_for
from feedspider.spiders.verify import IMPORTS
from feedspider.store.records import Records
from feedspider.terminal import program, say


def _listed(value: object) -> Sequence[str]:
    return [str(value)] if is_file(str(value)) else items(value)


class GroupSpider(CrawlingSpider):
    group: ClassVar[Group]

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self._check_group()
        view = view_for(self.group, arguments, ("seeds", "hubs", "column"))
        given = arguments.get("seeds", self.start_urls or None)
        if self.group == CUSTOM:
            anywhere = bool(view.terms.include or view.terms.require)
            view = replace(view, groups=frozenset(), anywhere=anywhere, scoped=not anywhere)
            if view.scoped and given is None:
                raise WrongCall("the custom group needs -a seeds=, -a include= or -a require=")
        if given is None:
            self._seeds, self._hubs = starter_seeds(self.group), starter_hubs()
        else:
            self._seeds, self._hubs = read_seeds(_listed(given), self.group, say, arguments.get("column", "")), []
        if (hubs := arguments.get("hubs")) is not None:
            self._hubs = read_seeds(_listed(hubs), ALL, say, hub=True) if _listed(hubs) else []
        self._view = replace(view, hubs=bool(self._hubs))

    def _check_group(self) -> None:
        if not isinstance(getattr(self, "group", None), Group):
            raise WrongCall(
                f'the spider {self.name} needs a group, such as group = Group("{self.name}", words=("word",))'
            )
        if self.group not in (*BUNDLED, ALL) and self.group.name in [each.name for each in (*BUNDLED, ALL)]:
            raise WrongCall(f"{self.group.name} is a bundled group; give yours another name")

    def prepare(self) -> None:
        if self.group != ALL:
            establish(self.run.store, self.group)
        self.open_views([self._view], self._seeds)
        if self.group == ALL:
            self.run.views.append(IMPORTS)

    def hubs(self) -> Sequence[Seed]:
        return self._hubs

    def group_names(self) -> list[str]:
        return [self.group.name]

    def summary(self, reason: str, seconds: float) -> Iterator[str]:
        store, tally = self.run.store, self.run.tally
        name = "" if self.group in (ALL, CUSTOM) else self.group.name
        listed = Records(store).listed(name)
        yield f"{self.work_done(reason, seconds)} The catalogue has {listed:,}{name and ' in ' + name}."
        if 0 < len(tally.sites) <= MAX_SITES_SUMMED_UP:
            outcomes = Counter(site.outcome for site in Summaries(store).of(tally.sites))
            yield "Sites: " + ", ".join(f"{outcome} {number:,}" for outcome, number in outcomes.most_common()) + "."
        if reason != "finished":
            yield "Nothing is lost: the same command goes on from here."
        elif not tally.totals["requests"]:
            yield "All of this has been crawled before. To go deeper, give -a thorough=1 and -a max_pages=."
            yield f"To begin again, run `{program()} reset`."
        yield f"Next: {program()} export{name and ' --group ' + name} -o feeds.opml"
