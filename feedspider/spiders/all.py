from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class AllSpider(GroupSpider):
    """Every site, whatever its group."""

    name = "all"
    group = bundled(name)
