from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class ComSpider(GroupSpider):
    """Companies: .com, and national forms such as .com.au and .co.uk."""

    name = "com"
    group = bundled(name)
