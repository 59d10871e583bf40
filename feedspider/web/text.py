"""Bytes and markup to plain text."""

import html
import re

from w3lib.encoding import resolve_encoding

_ASCII = b"\t\r\n" + bytes(range(32, 127))
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_REFERENCE = re.compile(r"&#?\w{1,32};")
# Control characters, lone surrogates, and the overrides that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def decode(data: bytes) -> str:
    import chardet  # slow to import, and a run that only meets 304s never needs it

    # It is shown no more than it needs, since one stray byte anywhere in that would rule out the true encoding.
    window = 2000 + (0 if data.isascii() else len(data) - len(data.lstrip(_ASCII)))
    encoding = resolve_encoding(chardet.detect(data, max_bytes=window)["encoding"] or "utf-8")
    return data.decode(encoding or "utf-8", "replace")


def printable(text: str) -> str:
    """One line that is safe on a terminal and legal in XML."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def tidy(text: str) -> str:
    return " ".join(printable(text).split())


def untagged(markup: str) -> str:
    return unescaped(_TAG.sub(" ", markup))


def unescaped(text: str) -> str:
    """Only references that end in a semicolon count, or the "&reg" of "?a=1&region=2" would be one."""
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text) if "&" in text else text
