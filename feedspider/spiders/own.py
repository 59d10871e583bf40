"""The groups that a user's own spiders declare."""

from scrapy.settings import BaseSettings
from scrapy.utils.misc import walk_modules_iter
from scrapy.utils.spider import iter_spider_classes

from feedspider.actions.label import establish
from feedspider.errors import WrongCall
from feedspider.model.groups import ALL, BUNDLED
from feedspider.spiders.group import GroupSpider
from feedspider.store.connection import Store


def own_spiders(settings: BaseSettings) -> list[type[GroupSpider]]:
    try:
        modules = [module for name in settings.getlist("SPIDER_MODULES") for module in walk_modules_iter(name)]
    except ImportError as error:
        raise WrongCall(f"SPIDER_MODULES cannot be loaded: {error}") from None
    taken = [group.name for group in (*BUNDLED, ALL)]
    spiders = [
        spider for module in modules for spider in iter_spider_classes(module) if issubclass(spider, GroupSpider)
    ]
    return [spider for spider in spiders if hasattr(spider, "group") and spider.group.name not in taken]


def establish_own_groups(store: Store, settings: BaseSettings) -> None:
    for spider in own_spiders(settings):
        establish(store, spider.group)
