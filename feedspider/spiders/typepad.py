from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class TypepadSpider(GroupSpider):
    """Blogs on typepad.com. The service closed in 2025, so most are reported as gone."""

    name = "typepad"
    group = bundled(name)
