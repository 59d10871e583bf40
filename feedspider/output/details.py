"""What `show` prints."""

from typing import Any

from feedspider.terminal import result


def _line(item: Any) -> str:
    if not isinstance(item, dict):
        return str(item)
    if "bytes" not in item:
        return "  ".join(item.values())
    gap = "  (entries may have been missed)" * item["gap"]
    return f"{item['time']}  {item['status']}  {item['bytes']:,} bytes  {item['new_entries']} new{gap}"


def print_facts(facts: dict[str, Any]) -> None:
    for name, value in facts.items():
        values = [", ".join(value)] if name in ("groups", "sites") else value if isinstance(value, list) else [value]
        for number, each in enumerate(each for each in values if each not in ("", None)):
            result(f"{'' if number else name.replace('_', ' ') + ':':<19}{_line(each)}")
