from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class CustomSpider(GroupSpider):
    """Your own group: the seeds alone, or whatever matches include and require."""

    name = "custom"
    group = groups.CUSTOM
