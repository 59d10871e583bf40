"""A worker among several. Choose it with SCRAPY_PROJECT=cluster, and give REDIS_URL in the environment."""

from feedspider.defaults import *  # noqa: F403

# A worker that lost its REDIS_URL must fail, not crawl into a private store of its own.
FEEDSPIDER_EMBEDDED = False

FEEDSPIDER_PROGRESS_SECONDS = 60
