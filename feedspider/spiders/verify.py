"""The spider behind `import`."""

from feedspider.model.jobs import Duty
from feedspider.model.views import DutyView
from feedspider.spiders.base import FrontierSpider
from feedspider.store.views import Views
from feedspider.terminal import plural

IMPORTS = DutyView(Duty.IMPORT, rank=8)


class VerifySpider(FrontierSpider):
    """Tries what archives have named on the live web. It has no name in the class, so `scrapy list` leaves it out."""

    def __init__(self) -> None:
        super().__init__("import")

    def prepare(self) -> None:
        self.run.views = [IMPORTS]

    def queue_length(self) -> int:
        return Views(self.run.store).lanes_with_work(self.run.views)

    def progress(self, queue: int, rate: float) -> str:
        found = plural(self.run.tally.totals["feeds"], "live feed")
        return f"{found} | {plural(queue, 'domain')} queued | {rate:.0f} requests/s"
