"""Finds the web's RSS, Atom and JSON feeds and keeps them fresh."""

from feedspider.api import find
from feedspider.errors import FeedspiderError

__all__ = ["FeedspiderError", "find"]
__version__ = "0.1.0"
