from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class GovSpider(GroupSpider):
    """Governments: .gov, national forms such as .go.jp and .gouv.fr, and those on plain domains."""

    name = "gov"
    group = groups.GOV
