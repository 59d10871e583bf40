"""Follows the redirects of a user's own requests. Those of the frontier's are jobs, and never come here."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware


class OwnRedirectsMiddleware(RedirectMiddleware):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Scrapy's own would warn in every run that there is no middleware to send a Referer. We send none."""
        middleware = cls(crawler.settings)
        middleware.crawler = crawler
        return middleware
