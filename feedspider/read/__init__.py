"""From bytes to values: pages, feeds and the lists that users bring. It fetches and stores nothing."""
