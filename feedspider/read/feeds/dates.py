"""Dates as publishers write them. One that cannot be read with certainty is not read."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache

MAX_LENGTH = 80

# Hours east of UTC. Those that mean several zones, such as IST, are left out; CST and AST are as in RFC 822's America.
_ZONES = {
    name: hours
    for hours, names in {
        -10: "HST",
        -9: "AKST",
        -8: "PST AKDT",
        -7: "MST PDT",
        -6: "CST MDT",
        -5: "EST CDT",
        -4: "AST EDT",
        -3.5: "NST",
        -3: "ADT BRT ART",
        -2.5: "NDT",
        0: "UT UTC GMT Z WET",
        1: "CET MET MEZ BST WEST WAT",
        2: "CEST MEST MESZ EET SAST CAT",
        3: "EEST MSK EAT TRT IDT",
        5: "PKT",
        5.75: "NPT",
        7: "ICT WIB",
        8: "HKT SGT MYT PHT AWST WITA",
        9: "JST KST WIT",
        9.5: "ACST",
        10: "AEST",
        10.5: "ACDT",
        11: "AEDT",
        12: "NZST",
        13: "NZDT",
    }.items()
    for name in names.split()
}
_LANGUAGES = "de fr es pt it nl sv da nb fi pl cs hu ro el tr ru uk id vi ar he ja zh ko".split()

_RFC_822 = re.compile(r"(?:\w{3}, +)?\d\d? \w{3} [12]\d{3} \d\d:\d\d(?::\d\d)? +(?:[+-]\d{4}|GMT)", re.A)
_ISO_8601 = re.compile(r"\d{4}-\d\d-\d\d", re.A)
_UNIX_TIME = re.compile(r"[12]\d{9}", re.A)
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,\s*")  # it is often in another language than the month, and adds nothing
_REMARK = re.compile(r"\([^()]*\)$")
_ZONE_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)")  # dateutil would turn the offset's sign
_DASH_BEFORE_TIME = re.compile(r" [-–|@] (?=\d\d?[:.h])")
_ZONE_AT_END = re.compile(r"(?<![A-Za-z])(?![AP]M$)([A-Z]{2,5})$")
_YEAR_FIRST = re.compile(r"(\d{4})\s*[./年년-]\s*(\d\d?)\s*[./月월-]\s*(\d\d?)(?!\d)[.日일]?")
_DOTTED = re.compile(r"\b\d\d?\.\d\d?\.\d{4}")  # always the day first
_YEAR = re.compile(r"(?:19|20)\d\d")
_YEAR_ONE = re.compile(r"(?<![\d+-])000\d(?!\d)")  # what generators write when they have no date
_WORD = re.compile(r"[^\W\d]")


def moment_of(text: str) -> int:
    """Unix time, or 0. A time with no zone is taken for UTC."""
    text = text.strip()
    if _UNIX_TIME.fullmatch(text):
        return int(text)
    try:
        when = _standard(text) or (_unusual(text) if 5 < len(text) <= MAX_LENGTH else None)
        if not when or not 1970 < when.year < 2100:
            return 0
        return int((when if when.tzinfo else when.replace(tzinfo=UTC)).timestamp())
    except (ValueError, OverflowError):  # an offset of more than a day, for one
        return 0


def _standard(text: str) -> datetime | None:
    try:
        if _ISO_8601.match(text):
            return datetime.fromisoformat(text)
        return parsedate_to_datetime(text) if _RFC_822.fullmatch(text) else None
    except ValueError:
        return None


@lru_cache(maxsize=2000)
def _unusual(text: str) -> datetime | None:
    if _YEAR_ONE.search(text):
        return None
    text = _REMARK.sub("", _WEEKDAY.sub("", text)).strip()
    text = _DASH_BEFORE_TIME.sub(" ", _ZONE_BEFORE_OFFSET.sub("", text))
    text = _YEAR_FIRST.sub(r"\1-\2-\3", text)
    if zone := _ZONE_AT_END.search(text):
        hours = _ZONES.get(zone[1])
        text = text[: zone.start()].strip()
        if not re.search(r"[+-]\d\d:?\d\d$", text):
            if hours is None:
                return None
            text += f" {'-' if hours < 0 else '+'}{int(abs(hours)):02}{int(abs(hours) % 1 * 60):02}"
    try:
        return _in_english(text)
    except (ValueError, OverflowError):
        return _in_another_language(text) if _YEAR.search(text) and _WORD.search(text) else None


def _in_english(text: str) -> datetime | None:
    """None if the year, the month or the day is left out, or if the day and the month could be swapped."""
    from dateutil.parser import parse

    may_be_day_first = not _YEAR.match(text)
    one = parse(text, default=datetime(2001, 1, 1), dayfirst=bool(_DOTTED.search(text)), tzinfos=_no_named_zone)
    other = parse(text, default=datetime(2002, 3, 3), dayfirst=may_be_day_first, tzinfos=_no_named_zone)
    return one if one == other else None


def _no_named_zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError(name)
    return offset


def _in_another_language(text: str) -> datetime | None:
    import dateparser  # slow to load, and few feeds need it

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return dateparser.parse(text, languages=_LANGUAGES, settings=settings)
