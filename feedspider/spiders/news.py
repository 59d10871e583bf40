from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class NewsSpider(GroupSpider):
    """Newsrooms and press pages. The blog platforms have spiders of their own."""

    name = "news"
    group = groups.NEWS
