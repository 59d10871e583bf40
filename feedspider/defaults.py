"""The Scrapy settings that make this project. Its own settings and their defaults are in config.py.

Our components are in the settings that end in _BASE, so that yours are added to them. The spiders that work on the
frontier add more in `FrontierSpider.update_settings`; a plain `scrapy.Spider` runs with what is here.
"""

BOT_NAME = "feedspider"
COMMANDS_MODULE = "feedspider.commands"
SPIDER_LOADER_CLASS = "feedspider.engine.loader.SpiderLoader"

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = "uvloop.Loop"

# Not in _BASE, which Scrapy overwrites with a handler that has no address guard.
DOWNLOAD_HANDLERS = dict.fromkeys(("http", "https"), "feedspider.engine.handler.CurlDownloadHandler")
DOWNLOAD_DELAY = 1.0
DOWNLOAD_TIMEOUT = 120
CONCURRENT_REQUESTS = 200
CONCURRENT_REQUESTS_PER_DOMAIN = 1
USER_AGENT = None  # ours, with FEEDSPIDER_CONTACT
DEFAULT_REQUEST_HEADERS: dict[str, str] = {}
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = "feedspider"

DOWNLOADER_MIDDLEWARES_BASE = {
    "feedspider.middlewares.blocklist.BlocklistMiddleware": 40,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": 50,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": 100,
    "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": 300,
    "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": 350,
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": 550,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": 580,
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": 600,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": 700,
    "scrapy.downloadermiddlewares.stats.DownloaderStats": 850,
    "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 900,
}
# No telnet console and no remote control: nothing listens on a port.
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.logcount.LogCount": 0,
    "scrapy.extensions.logstats.LogStats": 0,
    "scrapy.extensions.memusage.MemoryUsage": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
    "scrapy.extensions.spiderstate.SpiderState": 0,
    "scrapy.extensions.throttle.AutoThrottle": 0,
    "feedspider.engine.audit.SettingsAudit": 0,
}

# For your own.
SPIDER_MODULES: list[str] = []
DOWNLOADER_MIDDLEWARES: dict[str, int | None] = {}
SPIDER_MIDDLEWARES: dict[str, int | None] = {}
ITEM_PIPELINES: dict[str, int | None] = {}
EXTENSIONS: dict[str, int | None] = {}

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "WARNING"
STATS_DUMP = True
WARN_ON_GENERATOR_RETURN_VALUE = False
