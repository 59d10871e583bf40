"""Scrapy commands. Scrapy imports every one at start-up, so each imports what it needs when it runs."""
