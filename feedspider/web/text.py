"""Bytes to text, and text that is safe to show."""

import re
import unicodedata

from w3lib.encoding import html_body_declared_encoding, resolve_encoding

# Control characters, lone surrogates, and the overrides that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NO_ENCODINGS = ("replacement", "x-user-defined")
_ACCENT = re.compile("[\u0300-\u036f]")
# Letters and marks that people type plainly, and that Unicode does not take apart.
_TYPED_AS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‘": "'"})


def decode(data: bytes, served_as: str | None = None) -> str:
    """`served_as` is the charset of the HTTP header. Either that or the document's own label may be false."""
    import chardet  # slow to import, and a run that only meets 304s never needs it

    declared = html_body_declared_encoding(data), resolve_encoding(served_as or "")
    labels = [label for label in declared if label and label not in _NO_ENCODINGS]
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=[*labels, "utf-8", "utf-16"] if labels else None,
        no_match_encoding="utf-8",
        prefer_superset=True,
    )
    return data.decode(found["encoding"] or "utf-8", "replace")


def printable(text: str) -> str:
    """One line that is safe on a terminal and legal in XML."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def tidy(text: str) -> str:
    return " ".join(printable(text).split())


def folded(text: str) -> str:
    """For searching: in lower case and without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_TYPED_AS)
