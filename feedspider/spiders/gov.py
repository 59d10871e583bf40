from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class GovSpider(GroupSpider):
    """Governments: .gov, national forms such as .go.jp and .gouv.fr, and those on plain domains."""

    name = "gov"
    group = bundled(name)
