"""The commands of `feedspider.cli`, for `scrapy`. It takes each command's name from a module here."""
