"""Tells the user of each Scrapy setting that they have set and that has no effect here."""

import logging
from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings

from feedspider import defaults
from feedspider.engine.stack import FIXED
from feedspider.errors import WrongCall

logger = logging.getLogger(__name__)

# The beginnings of names, and what takes their place.
_FOR_EVERY_SPIDER = {
    ("DOWNLOAD_VERIFY_", "DOWNLOAD_TLS_", "DOWNLOADER_CLIENT"): "certificates are always verified; see SSL_CERT_FILE",
    (
        "DNS",
        "TWISTED_DNS_",
        "HTTP2_",
        "HTTPX_",
        "COMPRESSION_",
        "CONCURRENT_CONNECTIONS_",
        "CONNECTION_",
    ): "libcurl decides",
    ("DOWNLOAD_BIND_", "DOWNLOAD_FAIL_", "DOWNLOAD_WARNSIZE", "UPLOAD_", "JSONVALIDATION_"): "libcurl decides",
    ("HTTPPROXY_",): 'a proxy is taken from meta["proxy"], or else from http_proxy and https_proxy',
    ("TELNETCONSOLE_", "REMOTE_CONTROL_"): "no port is opened",
    ("MEMDEBUG_", "EVENT_LOOP_LAG_"): "its extension is not loaded",
}
_ON_THE_FRONTIER = {
    ("AUTOTHROTTLE_", "CONCURRENT_REQUESTS_PER_", "DOWNLOAD_SLOTS", "DOWNLOAD_DELAY_JITTER", "RANDOMIZE_"): (
        "a domain gets one request at a time, DOWNLOAD_DELAY apart"
    ),
    ("DEPTH_",): "limit a crawl with -a max_pages=",
    ("DOWNLOAD_MAXSIZE", "RESPONSE_", "SCRAPER_SLOT_"): "see FEEDSPIDER_MAX_PAGE_BYTES and FEEDSPIDER_MAX_FEED_BYTES",
    (
        "RETRY_",
        "REDIRECT_",
        "METAREFRESH_",
        "HTTPERROR_",
    ): "the frontier follows redirects and retries by its own rules",
    (
        "ROBOTSTXT_",
    ): "robots.txt is obeyed as feedspider, unless feedspider.middlewares.robots.RobotsMiddleware is removed",
    ("COOKIES_",): "a cookie lasts for one chain of redirects",
    ("SCHEDULER_", "DUPEFILTER_", "JOBDIR", "URLLENGTH_", "STICKY_"): "the frontier keeps the queue, in Redis",
    ("REDIS_ITEMS_", "REDIS_START_URLS_AS_", "REDIS_START_URLS_BATCH", "MAX_IDLE_TIME_"): "scrapy-redis is not used",
    ("HTTPCACHE_", "HTTPAUTH_", "REFERER_", "REFERRER_"): "its middleware is not loaded",
}


def without_effect(settings: BaseSettings) -> list[str]:
    """A line for each."""
    usual = Settings()
    usual.setmodule(defaults)
    is_on_frontier = settings["SCHEDULER"] == FIXED["SCHEDULER"]
    reasons = _FOR_EVERY_SPIDER | _ON_THE_FRONTIER if is_on_frontier else _FOR_EVERY_SPIDER
    changed = [name for name in settings if _is_users(settings, name) and _differs(settings, usual, name)]
    return [
        f"{name} has no effect here: {reason}"
        for name in sorted(changed)
        for starts, reason in reasons.items()
        if name.startswith(starts)
    ]


def _is_users(settings: BaseSettings, name: str) -> bool:
    return (settings.getpriority(name) or 0) > SETTINGS_PRIORITIES["command"]


def _differs(settings: BaseSettings, usual: BaseSettings, name: str) -> bool:
    if name.startswith(("TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED")):  # they are off, whatever Scrapy's default
        return settings.getbool(name)
    return str(settings[name]) != str(usual.get(name))


class SettingsAudit:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if lost := defaults.DOWNLOAD_HANDLERS.keys() - crawler.settings.getdict("DOWNLOAD_HANDLERS").keys():
            raise WrongCall(f"DOWNLOAD_HANDLERS has no {min(lost)}, so no address would be checked; add yours with |=")
        for line in without_effect(crawler.settings):
            logger.warning("%s", line)
        return cls()
