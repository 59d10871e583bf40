"""Finds the web's RSS, Atom and JSON feeds and keeps them fresh."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from feedspider.errors import FeedspiderError

if TYPE_CHECKING:
    from feedspider.api import find
    from feedspider.catalogue import Catalogue

__all__ = ["Catalogue", "FeedspiderError", "find"]
__version__ = "0.2.0"

_HOMES = {"find": "feedspider.api", "Catalogue": "feedspider.catalogue"}


def __getattr__(name: str) -> Any:
    """Every command imports this package, and should not wait for what it does not use."""
    if name not in _HOMES:
        raise AttributeError(f"module 'feedspider' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
