from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class ComSpider(GroupSpider):
    """Companies: .com, and national forms such as .com.au and .co.uk."""

    name = "com"
    group = groups.COM
