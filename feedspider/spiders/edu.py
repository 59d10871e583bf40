from feedspider.model.groups import bundled
from feedspider.spiders.group import GroupSpider


class EduSpider(GroupSpider):
    """Universities and schools: .edu, and national forms such as .edu.au and .ac.uk."""

    name = "edu"
    group = bundled(name)
