from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class MilSpider(GroupSpider):
    """Armed forces: .mil, its national forms, and defence ministries such as mod.uk."""

    name = "mil"
    group = groups.MIL
