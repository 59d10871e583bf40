"""What is new on a page or in a sitemap. There an article is its link, and a redesign must bring nothing."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from feedspider.decide.identity import hashed, unpack
from feedspider.decide.marks import Mark, mark_of, unpack_marks
from feedspider.decide.novelty import News, remembering
from feedspider.decide.schedule import DAY
from feedspider.model.entries import Entry
from feedspider.model.feeds import SITEMAP, Feed, polling_of
from feedspider.web.urls import split

_LEAST_REMEMBERED = 200  # a page brings old articles back more readily than a feed does
_STRANGERS_BELIEVED = 2
_SHAPES_KEPT = 12
_SLUG = re.compile(r"[\d%]|[-_].*[-_]")


def shape_of(url: str) -> bytes:
    """What the addresses of a list's articles share, and a menu's seldom have."""
    *folders, name = split(url)[1].strip("/").removesuffix("/index.html").split("/")
    return hashed(re.sub(r"\d+", "0", "".join(folders[:1])), len(folders), bool(folders or _SLUG.search(name)))


def with_shapes(shapes: bytes, entries: Sequence[Entry]) -> bytes:
    return b"".join(list(dict.fromkeys([*(shape_of(entry.url) for entry in entries), *unpack(shapes)]))[:_SHAPES_KEPT])


def known_among(fresh: Sequence[Mark], feed: Feed) -> dict[int, int]:
    """Each known entry's position, with that of its mark. One whose link has gone is known by its title."""
    remembered, links = unpack_marks(polling_of(feed).seen.marks), {mark.link for mark in fresh}
    by_link = {mark.link: at for at, mark in enumerate(remembered)}
    moved = {mark.title: at for at, mark in enumerate(remembered) if mark.title and mark.link not in links}
    is_relinked = 2 * sum(mark.link not in by_link and mark.title in moved for mark in fresh) > max(len(fresh) // 2, 2)
    known = {at: moved[mark.title] for at, mark in enumerate(fresh) if is_relinked and mark.title in moved}
    return known | {at: by_link[mark.link] for at, mark in enumerate(fresh) if mark.link in by_link}


def news_on(entries: list[Entry], feed: Feed) -> News:
    seen, fresh = polling_of(feed).seen, [mark_of(entry) for entry in entries]
    if not entries:
        return News(seen, [], [], overlaps=False)
    known = known_among(fresh, feed)
    unknown = [at for at, entry in enumerate(entries) if at not in known and not _is_old(entry, feed)]
    if feed.format != SITEMAP:
        unknown = _in_the_list(entries, unknown, max(known, default=None), feed)
    seen = replace(seen, most_held=max(seen.most_held, _LEAST_REMEMBERED))
    seen = remembering(seen, fresh, unpack_marks(seen.marks), set(known.values()))
    return News(seen, [entries[at] for at in reversed(unknown)], [], overlaps=bool(known))


def _is_old(entry: Entry, feed: Feed) -> bool:
    """A page's dates are often just days, in any zone."""
    return 0 < entry.published < min(feed.first_seen - 2 * DAY, feed.last_entry or feed.first_seen)


def _in_the_list(entries: list[Entry], unknown: list[int], last_known: int | None, feed: Feed) -> list[int]:
    """Without a date, a link must stand above a known article, and look like one unless there are few such."""
    shapes = unpack(polling_of(feed).shapes)
    undated = [at for at in unknown if not entries[at].published and (last_known is None or at < last_known)]
    strangers = [at for at in undated if shape_of(entries[at].url) not in shapes]
    if last_known is None or len(strangers) > _STRANGERS_BELIEVED:
        undated = [at for at in undated if at not in strangers]
    return sorted({*undated, *(at for at in unknown if entries[at].published)})


def is_another_list(entries: list[Entry], feed: Feed) -> bool:
    """Whether the page now lists something else, such as a menu, that has nothing to do with its articles."""
    if feed.format == SITEMAP:
        return False
    shapes = unpack(polling_of(feed).shapes)
    is_related = any(entry.published or shape_of(entry.url) in shapes for entry in entries)
    return not is_related and not known_among([mark_of(entry) for entry in entries], feed)


def replaced_by(fresh: Feed, entries: list[Entry], beside: Sequence[Feed]) -> tuple[Feed, list[Entry]] | None:
    """The substitute that a site's new source takes the place of, and the entries that it has missed."""
    if fresh.topic_sign or not (fresh.is_listed or fresh.is_substitute):
        return None
    for old in beside:
        if _may_give_way(old, fresh) and (known := known_among(list(map(mark_of, entries)), old)):
            return old, _missed_by(old, entries, known)
    return None


def _may_give_way(old: Feed, fresh: Feed) -> bool:
    """A substitute gives way to a feed; and to another substitute only if it is failing."""
    return old.is_substitute and bool(old.tier) and old.id != fresh.id and (old.is_failing or not fresh.is_substitute)


def _missed_by(old: Feed, entries: list[Entry], known: dict[int, int]) -> list[Entry]:
    return [entries[at] for at in reversed(range(max(known))) if at not in known and not _is_old(entries[at], old)]


def in_place_of(old: Feed, fresh: Feed) -> Feed:
    return replace(
        fresh,
        id=old.id,
        aliases=tuple(sorted({*fresh.aliases, old.url} - {fresh.url})),
        first_seen=old.first_seen,
        by_hand=fresh.by_hand or old.by_hand,
        chosen_tier=fresh.chosen_tier or old.chosen_tier,
    )
