from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class OtherSpider(GroupSpider):
    """Sites that no other group takes by its suffix or its platform, such as those under .de, .net or .io."""

    name = "other"
    group = bundled(name)
