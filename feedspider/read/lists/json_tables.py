"""The table in a JSON or JSON Lines file."""

import json
from typing import Any

from feedspider.errors import WrongCall
from feedspider.read.lists.rows import address, has_address
from feedspider.read.lists.tables import SAMPLE_ROWS, Table, TableRow, sounds_like_header

_MAX_COLUMNS = 200
_RECORDS_THAT_GIVE_HEADINGS = 10_000


def json_table(text: str) -> Table:
    try:
        data, unit = _parse(text)
        records = [_flat(record) for record in _records(data)]
    except json.JSONDecodeError as error:
        raise WrongCall(f"not valid JSON: {error}") from None
    except RecursionError:
        raise WrongCall("the JSON is nested too deeply") from None
    names = dict.fromkeys(name for record in records[:_RECORDS_THAT_GIVE_HEADINGS] for name in record)
    headings = list(names)[:_MAX_COLUMNS]
    rows = []
    for number, record in enumerate(records, 1):
        cells = [record.get(name, "") for name in headings]
        if any(cells):
            rows.append(TableRow(f"{unit} {number}", cells))
    return Table(headings, rows)


def _parse(text: str) -> tuple[Any, str]:
    """The data, and what a message should call one record of it."""
    try:
        return json.loads(text), "item"
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    return [json.loads(line) for line in text.split("\n") if line.strip()], "line"


def _records(data: Any) -> list[Any]:
    if isinstance(data, list):
        return data
    if not isinstance(data, dict):
        return [data]
    if not any(isinstance(value, str) and address(value) for value in data.values()):
        return _wrapped_records(data)
    if len(data) == 1 or sounds_like_header(list(data)):
        return [data]
    return [{"name": name, "url": value} for name, value in data.items()]


def _wrapped_records(wrapper: dict[str, Any]) -> list[Any]:
    """The lists with addresses, however deep they lie, as a SPARQL result's does."""
    found = []
    for value in wrapper.values():
        records = _records(value) if isinstance(value, dict | list) else []
        if any(has_address(list(_flat(record).values())) for record in records[:SAMPLE_ROWS]):
            found += records
    return found


def _flat(record: Any) -> dict[str, str]:
    if isinstance(record, dict):
        return {name: _text(value) for name, value in record.items()}
    if isinstance(record, list):
        return {str(number): _text(value) for number, value in enumerate(record, 1)}
    return {"url": _text(record)}


def _text(value: Any) -> str:
    if isinstance(value, dict):  # a SPARQL binding
        value = value.get("value")
    values = value if isinstance(value, list) else [value]
    return " ".join(str(each) for each in values if each is not None)
