"""Downloader middleware: reasons not to make a request."""
