"""Groups: rules that select addresses. To bundle one, add a row to BUNDLED, a spider, and a list in seeds/."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from feedspider.errors import WrongCall
from feedspider.web import institutions
from feedspider.web.places import Place, place_at
from feedspider.web.urls import split

Names = frozenset[str]


class Group(Struct, frozen=True, omit_defaults=True):
    """An address is in the group if any one of these rules takes it."""

    name: str
    words: tuple[str, ...] = ()  # one of them is in the host name, or starts a word of the path
    domains: tuple[str, ...] = ()  # these domains or suffixes, with all that is under them
    labels: tuple[str, ...] = ()  # one of them stands before a country's suffix, as "ac" does in ox.ac.uk
    platform: str = ""  # it is a blog that is hosted there
    path_words: tuple[str, ...] = ()  # one of them starts a word of the path
    anywhere: tuple[str, ...] = ()  # one of them is anywhere in the address
    unless: tuple[str, ...] = ()  # not if it is in one of these groups
    with_listings: bool = False  # a listing of feeds is in it too, if a page of the group links to that
    breadth: int = 0  # where a feed can stand under only one of its groups, the narrowest is taken

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", self.name):
            raise WrongCall(f"a group's name must be in lower-case letters, digits and dashes, not {self.name!r}")
        for rule in ("words", "domains", "labels", "path_words", "anywhere", "unless"):
            if isinstance(terms := getattr(self, rule), str):
                raise WrongCall(f'the {rule} of the group {self.name} must be a tuple, such as ("{terms}",)')


def _institutions(name: str, labels: str, breadth: int) -> Group:
    domains = (name, *institutions.PLAIN.get(name, "").split())
    return Group(name, domains=domains, labels=tuple(labels.split()), breadth=breadth)


_NEWS_ABROAD = tuple(
    """
    nachrichten neuigkeiten meldungen aktuelles nyheter nyheder aktuellt aktuelt uutiset ajankohtaista actualites
    actualit%c3%a9s nouvelles communiques noticias not%c3%adcias noticies prensa imprensa comunicados notizie comunicati
    nieuws actueel aktualnosci wiadomosci aktuality novinky novosti hirek stiri haberler berita
    """.split()
)

OTHER = Group("other", breadth=9)  # every site that no bundled group takes by its suffix or its platform
CUSTOM = Group("custom", breadth=8)  # only seeds join it
ALL = Group("all")  # a choice of every group, and never a label

BUNDLED = (
    Group("blogspot", platform="blogspot", breadth=1),
    Group("wordpress", platform="wordpress", anywhere=("wordpress",), breadth=1),
    Group("typepad", platform="typepad", breadth=1),
    _institutions("edu", "edu ac", breadth=2),
    _institutions("gov", "gov gob gouv go govt gv gub", breadth=4),
    _institutions("mil", "mil", breadth=3),
    _institutions("org", "org or", breadth=6),
    _institutions("com", "com co", breadth=7),
    Group(
        "news",
        words=("news", "press"),
        path_words=_NEWS_ABROAD,
        unless=("blogspot", "wordpress"),
        with_listings=True,
        breadth=5,
    ),
    OTHER,
    CUSTOM,
)


def bundled(name: str) -> Group:
    return next(group for group in (*BUNDLED, ALL) if group.name == name)


def _starting_a_word(words: Iterable[str]) -> list[str]:
    return [rf"^[^?]*?[^a-z?]{re.escape(word.lower())}" for word in words]


class Groups:
    """The groups that a store knows, and which of them an address is in."""

    def __init__(self, groups: Iterable[Group] = BUNDLED) -> None:
        self.by_name = {group.name: group for group in groups}
        self._by_domain = {
            group.name: frozenset(domain.lower().lstrip(".") for domain in group.domains)
            for group in self.by_name.values()
        }
        self._path_rules = []
        for group in self.by_name.values():
            forms = [*_starting_a_word((*group.words, *group.path_words)), *map(re.escape, group.anywhere)]
            if forms:
                self._path_rules.append((group.name, re.compile("|".join(forms)).search))
        words = [word for group in self.by_name.values() for word in (*group.words, *group.path_words, *group.anywhere)]
        self._may_match = re.compile("|".join(re.escape(word.lower()) for word in words) or "^$").search
        self.of_host = lru_cache(maxsize=8000)(self._of_host)
        self.ordered = lru_cache(maxsize=1000)(self._ordered)

    def named(self, name: str) -> Group:
        plain = name.lower().lstrip(".")
        if plain != ALL.name and plain not in self.by_name:
            raise WrongCall(f"there is no group {name!r}; the groups are {', '.join([*self.by_name, ALL.name])}")
        return self.by_name.get(plain, ALL)

    def of(self, url: str) -> Names:
        origin, path = split(url)
        return self.at(place_at(origin, path), path)

    def at(self, place: Place, path: str) -> Names:
        names = self.of_host(place.host, place.platform.name if place.platform else "")
        path = path.lower()
        if not self._may_match(path):  # most paths, so it is one search
            return names
        return self._without_yielding(names | {name for name, search in self._path_rules if search(path)})

    def _of_host(self, host: str, platform: str) -> Names:
        labels = host.split(".")
        suffixes = {".".join(labels[start:]) for start in range(len(labels))}
        national = institutions.national_label(host)
        placed = {
            name
            for name, group in self.by_name.items()
            if suffixes & self._by_domain[name] or national in group.labels or (platform and platform == group.platform)
        }
        if not any(group.name in placed for group in BUNDLED):
            placed.add(OTHER.name)
        worded = {
            name
            for name, group in self.by_name.items()
            if any(word.lower() in host for word in (*group.words, *group.anywhere))
        }
        return self._without_yielding(placed | worded)

    def _without_yielding(self, names: Names | set[str]) -> Names:
        return frozenset(name for name in names if names.isdisjoint(self.by_name[name].unless))

    def handed_to_listings(self, page: str) -> Names:
        return frozenset(name for name in self.of(page) if self.by_name[name].with_listings)

    def _ordered(self, names: Names) -> tuple[str, ...]:
        """In the order of the table. A name that came with a record from another store goes last."""
        return (*(name for name in self.by_name if name in names), *sorted(names - self.by_name.keys()))

    def narrowest_first(self) -> list[str]:
        return sorted(self.by_name, key=lambda name: self.by_name[name].breadth)
