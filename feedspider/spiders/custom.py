from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class CustomSpider(GroupSpider):
    """Your own group: the seeds alone, or whatever matches include and require."""

    name = "custom"
    group = bundled(name)
