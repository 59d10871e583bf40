"""The Scrapy settings that make this project. Its own settings and their defaults are in config.py."""

BOT_NAME = "feedspider"
SPIDER_MODULES = ["feedspider.spiders"]
COMMANDS_MODULE = "feedspider.commands"

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = "uvloop.Loop"

SCHEDULER = "feedspider.engine.scheduler.FrontierScheduler"
SCHEDULER_QUEUE_CLASS = "feedspider.engine.scheduler.LeasedQueue"
DOWNLOADER = "feedspider.engine.downloader.CurlDownloader"
DOWNLOAD_DELAY = 1.0

# Scrapy's retry, redirect and robots.txt middleware make requests that would not pass the shared gate.
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
DOWNLOADER_MIDDLEWARES = {
    "feedspider.middlewares.blocklist.BlocklistMiddleware": 100,
    "feedspider.middlewares.known.KnownFeedMiddleware": 200,
    "feedspider.middlewares.caps.CapsMiddleware": 300,
    "feedspider.middlewares.robots.RobotsMiddleware": 400,
}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
ITEM_PIPELINES = {
    "feedspider.pipelines.verify.VerifyPipeline": 100,
    "feedspider.pipelines.dedupe.DedupePipeline": 200,
}

# No telnet console and no remote control: nothing listens on a port.
EXTENSIONS_BASE = {
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
}
EXTENSIONS = {"feedspider.engine.progress.Progress": 0}

FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {
    "csv": "feedspider.output.exporters.CsvExporter",
    "opml": "feedspider.output.exporters.OpmlExporter",
    "txt": "feedspider.output.exporters.TextExporter",
}

LOG_LEVEL = "WARNING"
LOG_FORMATTER = "feedspider.output.logs.QuietFormatter"
STATS_DUMP = False
WARN_ON_GENERATOR_RETURN_VALUE = False
