"""Dates within running text and addresses. One that is not certain is not read."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from feedspider.read.articles.months import month_numbers
from feedspider.web.text import folded


class Date(NamedTuple):
    """Unix times. They differ if the day and the month could be swapped, and one is 0 if it makes no date."""

    day_first: int
    month_first: int


_YEAR = r"((?:19|20)\d\d)(?!\d)"
_NAME = r"([^\s\d.,/|()·:-]{3,15})"
_DAY = r"(\d\d?)(?:st|nd|rd|th|er|o|°)?"
_ANY_YEAR = re.compile(_YEAR)
_YEAR_FIRST = re.compile(_YEAR + r" ?[./年년-] ?(\d\d?) ?[./月월-] ?(\d\d?)(?!\d)")
_DAY_NAME = re.compile(rf"(?<!\d){_DAY}[ ./-]*(?:de |of )?{_NAME}[ .,/-]*(?:del? )?{_YEAR}")
_NAME_DAY = re.compile(rf"(?<![^\W\d]){_NAME}[ ./-]*{_DAY}[ ,./-]+{_YEAR}")
_YEAR_NAME = re.compile(rf"{_YEAR}[ .,/-]+{_NAME}[ ./-]+(\d\d?)(?!\d)")
_NUMBERS = re.compile(r"(?<![\w./-])(\d\d?)([./-]) ?(\d\d?)\2 ?((?:19|20)\d\d|[0-3]\d)(?![\d/-]|\.\d)")
_IN_URL = re.compile(r"[/_-]((?:19|20)\d\d)(?:[/_-](\d\d?)[/_-](\d\d?)|/?(\d\d)(\d\d))(?:[/_.]|-\D|$)")
_RECENT = re.compile(
    r"\b(?:\d+ ?\w+ ago|vor \d+ \w+n|il y a \d+|hace \d+|há \d+|\d+ \w+ (?:fa|geleden|назад))\b"
    r"|\d ?(?:小时|分钟|天|時間|日)前|(?<![\d.,/-])(?:0\d|1[0-2])-[0-3]\d(?![\d-])|\d月\d\d?日"
)
_DAY_WITHOUT_YEAR = re.compile(r"\b\d\d?\.? ([^\W\d]{3,10})\b|\b([^\W\d]{3,10})\.? \d\d?\b")
_DIGIT = re.compile(r"\d")


def certain(moment: int) -> Date | None:
    return Date(moment, moment) if moment else None


def date_in_text(text: str, language: str) -> Date | None:
    """The first one."""
    for year in _ANY_YEAR.finditer(text):
        near = folded(text[max(0, year.start() - 30) : year.end() + 20])
        if date := certain(next(filter(None, _spelt_out(near, language)), 0)):
            return date
    found = _NUMBERS.search(text)
    if not found or (len(found[4]) == 2 and found[2] != "/" and len(found[0]) < 8):  # a version, as in 1.2.10
        return None
    first, second, year_number = int(found[1]), int(found[3]), int(found[4])
    year_number += 2000 * (year_number < 100)
    date = Date(_moment(year_number, second, first), _moment(year_number, first, second))
    if found[2] == "." and date.day_first and language != "en":
        return certain(date.day_first)
    return date if any(date) else None


def _spelt_out(text: str, language: str) -> Iterator[int]:
    for year, month, day in _YEAR_FIRST.findall(text):
        yield _moment(int(year), int(month), int(day))
    months = month_numbers(language)
    for name, day, year in _NAME_DAY.findall(text):
        yield _moment(int(year), months.get(name, 0), int(day))
    for day, name, year in _DAY_NAME.findall(text):
        yield _moment(int(year), months.get(name, 0), int(day))
    for year, name, day in _YEAR_NAME.findall(text):
        yield _moment(int(year), months.get(name, 0), int(day))


def date_in_url(url: str) -> Date | None:
    found = _IN_URL.search(url)
    return certain(_moment(*(int(part) for part in found.groups() if part))) if found else None


def hints_at_date(text: str, language: str) -> bool:
    """Such as "3 hours ago" or "May 4", which mark an article although they give no certain date."""
    if not _DIGIT.search(text):
        return False
    names = (before or after for before, after in _DAY_WITHOUT_YEAR.findall(text))
    return any(folded(name) in month_numbers(language) for name in names) or bool(_RECENT.search(text))


def settled(dates: Sequence[Date | None], locale: str) -> list[int]:
    """A list writes all its dates one way: the way that is possible, or that puts it in order, or its language's."""
    known = [date or Date(0, 0) for date in dates]
    readings = [date.day_first for date in known], [date.month_first for date in known]
    day_first, month_first = ((reading.count(0), _disorder(reading)) for reading in readings)
    if day_first[0] != month_first[0] or (day_first != month_first and 0 in (day_first[1], month_first[1])):
        return readings[month_first < day_first]
    if locale == "en-us":  # also what themes say by default, so the order must not speak against it
        if month_first <= day_first:
            return readings[1]
    elif locale not in ("", "en"):
        return readings[0]
    return [date.day_first if date.day_first == date.month_first else 0 for date in known]


def _disorder(moments: Sequence[int]) -> int:
    steps = list(pairwise(filter(None, moments)))
    return min(sum(one < other for one, other in steps), sum(one > other for one, other in steps))


def _moment(year: int, month: int, day: int) -> int:
    try:
        return int(datetime(year, month, day, tzinfo=UTC).timestamp()) if year > 1970 else 0
    except ValueError:
        return 0
