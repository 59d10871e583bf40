"""Questions to the store, and the answers as users get them. Nothing here imports Scrapy."""
