from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class OrgSpider(GroupSpider):
    """Organisations: .org, and national forms such as .org.uk and .or.jp."""

    name = "org"
    group = groups.ORG
