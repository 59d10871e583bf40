from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class BlogspotSpider(GroupSpider):
    """Blogs on blogspot.com and its country domains."""

    name = "blogspot"
    group = groups.BLOGSPOT
