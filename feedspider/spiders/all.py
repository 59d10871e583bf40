from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class AllSpider(GroupSpider):
    """The union of the nine groups."""

    name = "all"
    group = groups.ALL
