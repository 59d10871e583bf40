"""Bytes and markup to plain text."""

import html
import re

from w3lib.encoding import resolve_encoding

_ASCII = b"\t\r\n" + bytes(range(32, 127))
# The charsets that a server names on purpose. Latin-1 and UTF-8 are what it says when nobody has told it.
_SERVED_AS = {
    **dict.fromkeys(("gb2312", "gbk", "gb18030"), "gb18030"),
    **{name: name for name in "big5 shift_jis euc-jp euc-kr koi8-r koi8-u iso-8859-2 iso-8859-5 iso-8859-7".split()},
    **{f"windows-125{n}": f"cp125{n}" for n in (0, 1, 3, 4, 5, 6, 7)},
}
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_REFERENCE = re.compile(r"&#?\w{1,32};")
# Control characters, lone surrogates, and the overrides that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def decode(data: bytes, served_as: str | None = None) -> str:
    """`served_as` is the charset of the HTTP header."""
    import chardet  # slow to import, and a run that only meets 304s never needs it

    # It is shown no more than it needs, since one stray byte anywhere in that would rule out the true encoding.
    window = 2000 + (0 if data.isascii() else len(data) - len(data.lstrip(_ASCII)))
    choices = [named, "utf-8"] if (named := _SERVED_AS.get(served_as or "")) else None
    encoding = chardet.detect(data, max_bytes=window, include_encodings=choices, no_match_encoding=None)["encoding"]
    return data.decode(resolve_encoding(encoding or "utf-8") or encoding or "utf-8", "replace")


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
