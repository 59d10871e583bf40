"""One spider per group, and those behind find, worker, add, read and poll."""

from feedspider.model.groups import Group
from feedspider.spiders.group import GroupSpider

__all__ = ["Group", "GroupSpider"]
