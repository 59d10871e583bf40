"""Rows in a stable order, in bounded memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

import msgspec

from feedspider.errors import FeedspiderError
from feedspider.model.rows import Row


def key_of(row: Row) -> str:
    """A feed's or a site's address, without its scheme and www."""
    address = row.get("url") or row["site"]
    tie = row.get("id") or row["organization"] + row["detail"]
    return f"{address.partition('://')[2].removeprefix('www.') or address} {tie}"


def sorted_texts(texts: Iterable[tuple[str, str, str]]) -> Iterator[tuple[str, str]]:
    """Each is a folder, a key and a text. They come back in that order, without the key, and each key once."""
    try:
        with closing(
            sqlite3.connect("", check_same_thread=False)
        ) as spool:  # a temporary database, which spills to disk
            spool.executescript("PRAGMA journal_mode=OFF; PRAGMA cache_size=-20000; CREATE TABLE t (folder, key, text)")
            spool.executemany("INSERT INTO t VALUES (?, ?, ?)", texts)
            previous = None
            for folder, key, text in spool.execute("SELECT * FROM t ORDER BY folder, key"):
                if key != previous:
                    previous = key
                    yield folder, text
    except sqlite3.OperationalError as error:
        raise FeedspiderError(f"cannot sort the list in the temporary folder: {error}") from None


def in_order(rows: Iterable[Row]) -> Iterator[Row]:
    texts = (("", key_of(row), msgspec.json.encode(row).decode()) for row in rows)
    return (msgspec.json.decode(text) for _, text in sorted_texts(texts))
