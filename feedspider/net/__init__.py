"""HTTP through libcurl, behind the address guard. It knows nothing of Scrapy or of the store."""
