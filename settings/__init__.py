"""Scrapy settings modules for you to edit. docs/reference.md lists the settings."""
