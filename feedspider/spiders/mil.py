from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class MilSpider(GroupSpider):
    """Armed forces: .mil, its national forms, and defence ministries such as mod.uk."""

    name = "mil"
    group = bundled(name)
