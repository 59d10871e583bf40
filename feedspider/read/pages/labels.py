"""What an anchor shows to a reader: its text, its tooltip and its icon. Each function takes an element's source."""

import re

import frostwork

_LONGEST = 1500  # of an element's source; the rest is not read
_LONGEST_LABEL = 100
_MOST_TAGS = 12  # for an element to share a pass with others, which bounds the tags of that pass
_SEPARATOR = "\ue0ff"  # for private use, so in no real text
_SHOWN = ":not(script):not(style)::text"
_TOOLTIPS = ("alt", "title", "aria-label")
_ICONS = ("class", "id", "name", "src", "data-src", "style", "type", "rel", "data-icon")


def _values_of(names: tuple[str, ...]) -> str:
    return ", ".join(f"[{name}]::attr({name})" for name in names)


_TEXT = frostwork.Page().field_join("text", _SHOWN, " ")
_TOOLTIP = frostwork.Page().field_all("tooltips", _values_of(_TOOLTIPS))
_SIGNS = (
    frostwork.Page()
    .field_join("text", _SHOWN, " ")
    .field_join("attributes", _values_of(_TOOLTIPS + _ICONS) + ", use::attr(href), use::attr(xlink:href)", " ")
)
_FEED_WORD = re.compile(r"(?<![a-z])(?:rss|atom(?![a-z])|(?:news|web)?feed(?:icon)?(?![a-z])|xml\.(?:gif|png))")


def says_feed(element: str) -> bool:
    """In a few words of text, or in an icon, class or tooltip."""
    source = element[:_LONGEST].lower()
    if "rss" not in source and "feed" not in source and "atom" not in source and "xml" not in source:
        return False
    signs = _SIGNS.extract(source)
    words = signs.value("text").split()
    if len(words) >= 8:
        return False
    return words == ["xml"] or _FEED_WORD.search(" ".join([*words, signs.value("attributes")])) is not None


def labels_of(elements: list[str]) -> list[str]:
    """The text of each, or else its tooltip, in lower case."""
    simple = [each for each in elements if len(each) <= _LONGEST and each.count("<") <= _MOST_TAGS]
    texts = _texts_in_one_pass(simple)
    labels = []
    for element in elements:
        text = texts[element] if element in texts else _text(element[:_LONGEST])
        label = " ".join(text.split()) or _tooltip(element[:_LONGEST])
        labels.append(label[:_LONGEST_LABEL].lower())
    return labels


def _texts_in_one_pass(elements: list[str]) -> dict[str, str]:
    """Much cheaper than a pass for each. Empty if a broken element has run into its neighbour."""
    texts = _text(_SEPARATOR.join(elements)).split(_SEPARATOR)
    return dict(zip(elements, texts, strict=True)) if len(texts) == len(elements) else {}


def _text(source: str) -> str:
    return _TEXT.extract(source).value("text")


def _tooltip(source: str) -> str:
    tooltips = _TOOLTIP.extract(source).value("tooltips")
    return next(filter(None, map(str.strip, tooltips)), "")
