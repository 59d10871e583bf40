from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class WordPressSpider(GroupSpider):
    """Blogs on wordpress.com, and any address with "wordpress" in it."""

    name = "wordpress"
    group = bundled(name)
