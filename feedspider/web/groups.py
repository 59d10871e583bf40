"""The groups: rules that select URLs. Sets of them are stored as bit masks, so a bit must never change."""

import re
from dataclasses import dataclass
from functools import cache

from feedspider.errors import WrongCall
from feedspider.web import institutions


@dataclass(frozen=True)
class Group:
    name: str
    bit: int
    platform: str = ""  # hosted there
    words: tuple[str, ...] = ()  # one of them is in the host name, or in the path or the query
    path_form: str = "{}"  # a pattern for how it must stand there
    unless: int = 0  # bits of groups that take precedence


BLOGSPOT = Group("blogspot", 1, platform="blogspot")
WORDPRESS = Group("wordpress", 2, platform="wordpress", words=("wordpress",))
TYPEPAD = Group("typepad", 4, platform="typepad")
EDU = Group("edu", 8)  # these five go by institutions.py
GOV = Group("gov", 16)
MIL = Group("mil", 32)
ORG = Group("org", 64)
COM = Group("com", 128)
NEWS = Group("news", 256, words=("news", "press"), path_form=r"^[^?]*?[^a-z?]{}", unless=BLOGSPOT.bit | WORDPRESS.bit)
CUSTOM = Group("custom", 512)  # only seeds join these two
ALL = Group("all", 1024)
MASKS = 1 << 16  # every mask is below this

RULED = (BLOGSPOT, WORDPRESS, TYPEPAD, EDU, GOV, MIL, ORG, COM, NEWS)
GROUPS = {group.name: group for group in (*RULED, CUSTOM, ALL)}

_NATIONAL = {label: GROUPS[name].bit for name, labels in institutions.NATIONAL.items() for label in labels.split()}
_PLAIN = {domain: GROUPS[name].bit for name, domains in institutions.PLAIN.items() for domain in domains.split()}
_BY_PATH = [
    (word, group.bit, re.compile(group.path_form.format(word)).search) for group in RULED for word in group.words
]
_YIELDING = [group for group in RULED if group.unless]
_US_STATE = re.compile(r"(?:^|\.)(?:(state)|k12|cc)\.[a-z]{2}\.us$")


def group_named(name: str) -> Group:
    if (group := GROUPS.get(name.lower().lstrip("."))) is None:
        raise WrongCall(f"there is no group {name!r}; the groups are {', '.join(GROUPS)}")
    return group


def selection(group: Group) -> int:
    """The mask that a crawl of `group` matches."""
    return ALL.bit | sum(each.bit for each in RULED) if group is ALL else group.bit


def names(mask: int) -> list[str]:
    return list(_names(mask))


@cache
def _names(mask: int) -> tuple[str, ...]:
    return tuple(group.name for group in (*RULED, CUSTOM) if mask & group.bit)


def host_mask(host: str, platform: str) -> int:
    labels = host.split(".")
    mask = 0
    if labels[-1] in institutions.TOP_LEVEL:
        mask = GROUPS[labels[-1]].bit
    elif len(labels) > 1 and len(labels[-1]) == 2 and ".".join(labels[-2:]) not in institutions.LOOKALIKES:
        mask = _NATIONAL.get(labels[-2], 0)
    if state := _US_STATE.search(host):
        mask |= GOV.bit if state[1] else EDU.bit
    for start in range(len(labels) - 1):
        mask |= _PLAIN.get(".".join(labels[start:]), 0)
    for group in RULED:
        if (platform and group.platform == platform) or any(word in host for word in group.words):
            mask |= group.bit
    return mask


def url_mask(of_host: int, path: str) -> int:
    """The groups of a URL, given its host's."""
    mask, path = of_host, path.lower()
    for word, bit, search in _BY_PATH:
        if word in path and search(path):
            mask |= bit
    for group in _YIELDING:
        if mask & group.unless:
            mask &= ~group.bit
    return mask
