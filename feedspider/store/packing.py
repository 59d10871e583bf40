"""A feed's record as bytes. It names its host half a dozen times, so even the quickest compression saves a sixth."""

import base64
from typing import Any

import lz4.block
import msgspec

from feedspider.model.feeds import Feed, Listing

FORMAT = 2  # of the store, and so of its records
DAMAGE = (msgspec.DecodeError, lz4.block.LZ4BlockError, ValueError)

_encode = msgspec.msgpack.Encoder().encode
_decode_feed = msgspec.msgpack.Decoder(Feed).decode
_decode_listing = msgspec.msgpack.Decoder(Listing).decode


def pack(feed: Feed) -> bytes:
    return lz4.block.compress(_encode(feed))


def unpack(record: bytes) -> Feed:
    return _decode_feed(lz4.block.decompress(record))


def unpack_listing(record: bytes) -> Listing:
    return _decode_listing(lz4.block.decompress(record))


def copy_of(record: bytes) -> dict[str, Any]:
    """The fields by which an export holds a whole record."""
    return {"record_format": FORMAT, "record": base64.b64encode(record).decode()}
