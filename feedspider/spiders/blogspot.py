from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class BlogspotSpider(GroupSpider):
    """Blogs on blogspot.com and its country domains."""

    name = "blogspot"
    group = bundled(name)
