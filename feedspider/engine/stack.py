"""The components of a spider that works on the frontier."""

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from feedspider import defaults
from feedspider.config import Config
from feedspider.errors import WrongCall

_PIPELINES = {
    # Before any of a user's, which thus get new feeds and nothing else.
    "feedspider.pipelines.verify.VerifyPipeline": -200,
    "feedspider.pipelines.dedupe.DedupePipeline": -100,
}
_BASES = {
    # Scrapy's retry, cookie and robots.txt middleware would make requests that do not pass the shared gate.
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "feedspider.middlewares.blocklist.BlocklistMiddleware": 40,
        "feedspider.middlewares.known.KnownFeedMiddleware": 60,
        "feedspider.middlewares.caps.CapsMiddleware": 80,
        "feedspider.middlewares.robots.RobotsMiddleware": 100,
        "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
        "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
        "feedspider.middlewares.redirects.OwnRedirectsMiddleware": 600,
        "feedspider.middlewares.stats.DownloaderStats": 850,
    },
    "SPIDER_MIDDLEWARES_BASE": {},
    "ITEM_PIPELINES_BASE": _PIPELINES,
}
_EXPORTERS = {
    "csv": "feedspider.output.exporters.CsvExporter",
    "opml": "feedspider.output.exporters.OpmlExporter",
    "txt": "feedspider.output.exporters.TextExporter",
}
# Without these there is no frontier, so no setting overrides them.
FIXED = {
    "SCHEDULER": "feedspider.engine.scheduler.FrontierScheduler",
    "DOWNLOADER": "feedspider.engine.downloader.GatedDownloader",
}


def install(settings: BaseSettings) -> None:
    highest = SETTINGS_PRIORITIES["cmdline"]
    for name, components in _BASES.items():
        settings.set(name, components, "spider")
    for name, value in FIXED.items():
        settings.set(name, value, highest)
    settings.set("DOWNLOAD_HANDLERS", defaults.DOWNLOAD_HANDLERS | settings.getdict("DOWNLOAD_HANDLERS"), highest)
    extensions = {name: order for name, order in settings.getdict("EXTENSIONS_BASE").items() if "throttle" not in name}
    settings.set("EXTENSIONS_BASE", extensions | {"feedspider.engine.progress.Progress": 0}, "spider")
    settings.set("FEED_EXPORTERS_BASE", settings.getdict("FEED_EXPORTERS_BASE") | _EXPORTERS, "spider")
    settings.set("USER_AGENT", Config.from_settings(settings).user_agent, "spider")
    _refuse_to_lose_feeds(settings)


def _refuse_to_lose_feeds(settings: BaseSettings) -> None:
    pipelines = settings.getwithbase("ITEM_PIPELINES")
    for name in _PIPELINES:
        if pipelines.get(name) is None:
            raise WrongCall(f"ITEM_PIPELINES removes {name}, and without it no feed would be recorded")
