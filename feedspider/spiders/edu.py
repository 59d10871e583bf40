from feedspider.spiders.group import GroupSpider
from feedspider.web import groups


class EduSpider(GroupSpider):
    """Universities and schools: .edu, and national forms such as .edu.au and .ac.uk."""

    name = "edu"
    group = groups.EDU
