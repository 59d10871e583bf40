"""The names of the months, from dateparser's tables."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from feedspider.web.text import folded

_MONTHS = "january february march april may june july august september october november december".split()
# Many pages name no language, or their theme's. Where two of these disagree about a word, the earlier wins.
_COMMON = "en de fr es pt it nl sv da nb pl ru uk tr id el ro hu ar he".split()


@lru_cache(maxsize=64)
def month_numbers(language: str) -> dict[str, int]:
    """By folded name. `language` is a bare code such as "pt"."""
    return _common() | _names_in(language)


@cache
def _common() -> dict[str, int]:
    return {name: month for language in reversed(_COMMON) for name, month in _names_in(language).items()}


def _names_in(language: str) -> dict[str, int]:
    """The table is loaded as a file of its own, since importing its package is slow."""
    package = find_spec("dateparser")
    if not package or not package.origin or not re.fullmatch("[a-z]{2,3}", language):
        return {}
    path = Path(package.origin).parent / "data" / "date_translation_data" / f"{language}.py"
    spec = spec_from_file_location(language, path)
    if not spec or not spec.loader or not path.exists():
        return {}
    table = module_from_spec(spec)
    spec.loader.exec_module(table)
    names = ((name, number) for number, month in enumerate(_MONTHS, 1) for name in table.info[month])
    return {folded(name).rstrip("."): number for name, number in names if len(name) > 2}
