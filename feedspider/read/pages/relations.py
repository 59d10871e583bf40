"""A link tag, or one link of an HTTP Link header, as a value."""

import re
from functools import lru_cache
from typing import NamedTuple

import frostwork

_LONGEST_TAG = 20_000
_LONGEST_REMEMBERED = 500
_TAG = frostwork.Page()
for _name in ("href", "rel", "type", "title", "hreflang"):
    _TAG.field(_name, f"link::attr({_name})")

# RFC 8288. A quoted string is taken whole, so a comma, semicolon or bracket in it separates nothing.
_QUOTED = r'"(?:[^"\\]|\\.)*+"?'  # one that is never closed runs to the end
_HEADER_LINK = re.compile(rf"<([^<>]*+)>((?:{_QUOTED}|[^,<])*+)")
_HEADER_PARAMETER = re.compile(rf"([^\s;=]++)\s*+(?:=\s*+({_QUOTED}|[^;]*+))?")
_ESCAPE = re.compile(r"\\(.)")


class Relation(NamedTuple):
    href: str
    rels: frozenset[str]
    media_type: str
    title: str
    is_translation: bool


def tag_relation(source: str) -> Relation:
    """`source` is that of one link tag."""
    if len(source) <= _LONGEST_REMEMBERED:
        return _parse_usual_tag(source)
    return _parse_tag(source[:_LONGEST_TAG] + ">")


def _parse_tag(source: str) -> Relation:
    values = _TAG.extract(source).to_dict()
    return _relation({name: value for name, value in values.items() if value is not None})


_parse_usual_tag = lru_cache(maxsize=2000)(_parse_tag)  # a site has the same few on every page


def header_relations(header: str) -> list[Relation]:
    return [_relation(_parameters(rest) | {"href": href}) for href, rest in _HEADER_LINK.findall(header)]


def _parameters(text: str) -> dict[str, str]:
    parameters: dict[str, str] = {}
    for name, value in _HEADER_PARAMETER.findall(text):
        parameters.setdefault(name.lower(), _unquoted(value))
    return parameters


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        return _ESCAPE.sub(r"\1", value[1:].removesuffix('"'))
    return value.strip().strip("'")  # single quotes are not allowed, but are used


def _relation(values: dict[str, str]) -> Relation:
    return Relation(
        href=values.get("href", "").strip(),
        rels=frozenset(values.get("rel", "").lower().split()),
        media_type=values.get("type", "").strip().lower(),
        title=values.get("title", ""),
        is_translation="hreflang" in values,
    )
