from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class WordPressSpider(GroupSpider):
    """Blogs on wordpress.com, and any address with "wordpress" in it."""

    name = "wordpress"
    group = groups.WORDPRESS
