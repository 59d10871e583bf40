from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class TypepadSpider(GroupSpider):
    """Blogs on typepad.com. The service closed in 2025, so most are reported as gone."""

    name = "typepad"
    group = groups.TYPEPAD
