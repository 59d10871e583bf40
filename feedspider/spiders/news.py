from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class NewsSpider(GroupSpider):
    """Newsrooms and press pages. The blog platforms have spiders of their own."""

    name = "news"
    group = bundled(name)
