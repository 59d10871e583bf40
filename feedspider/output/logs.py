"""Logging that costs nothing per request, and cannot be forged by text from the web."""

import logging

from feedspider import terminal
from feedspider.errors import StoreDown
from feedspider.web.text import printable


def _clean(record: logging.LogRecord) -> bool:
    if record.exc_info and isinstance(record.exc_info[1], StoreDown):  # the scheduler has said so, once
        return False
    record.msg, record.args = "\n    ".join(map(printable, record.getMessage().split("\n"))), None
    if record.exc_info:
        record.exc_text = "\n    ".join(
            map(printable, logging.Formatter().formatException(record.exc_info).split("\n"))
        )
    terminal.show_live("")
    return True


def make_safe() -> None:
    logger = logging.getLogger()
    for handler in logger.handlers:
        handler.addFilter(_clean)
    # Scrapy leaves the loggers at DEBUG, and so makes a record of every request only to drop it.
    logger.setLevel(min((handler.level for handler in logger.handlers), default=logging.WARNING))
    logging.getLogger("scrapy").setLevel(logging.NOTSET)
