from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class OrgSpider(GroupSpider):
    """Organisations: .org, and national forms such as .org.uk and .or.jp."""

    name = "org"
    group = bundled(name)
