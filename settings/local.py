"""One machine. `scrapy` uses this file in a checkout."""

from feedspider.defaults import *  # noqa: F403

# An address at which site owners can reach you. It is sent in the User-Agent.
# FEEDSPIDER_CONTACT = "https://example.org/our-crawler"

# Without this, a Redis server of the project's own is started when needed.
# REDIS_URL = "redis://localhost:6379/0"
