"""Read a page: its feed candidates, and its links scored by how likely they are to lead to more."""

from collections.abc import Callable

from feedspider.model.finds import Candidate, Finds, Link
from feedspider.model.replies import Reply
from feedspider.read.pages import scoring
from feedspider.read.pages.addresses import Look, look_of
from feedspider.read.pages.anchors import read_anchors
from feedspider.read.pages.declared import declared_feeds
from feedspider.read.pages.guesses import edition_feeds, guess_feeds, section_feeds, with_spares_marked
from feedspider.read.pages.introductions import introduced_hrefs
from feedspider.read.pages.listings import read_listing
from feedspider.read.pages.markup import Anchor, Markup, parse
from feedspider.read.pages.plain import worth_scoring
from feedspider.read.pages.relations import tag_relation
from feedspider.read.pages.written import written_feeds, written_hints
from feedspider.web.places import Place, place_of
from feedspider.web.tenants import WHOLE_HOST, folder_of
from feedspider.web.urls import normalise, split

Unseen = Callable[[list[Anchor]], list[Anchor]]


def read_page(
    reply: Reply, *, first: bool = True, worth: int = 0, unseen: Unseen = list, least_worth: int = 0
) -> Finds:
    """`first`: no other page of the site has been read. `worth`: the score of the link that led here.

    `unseen` drops anchors that earlier pages of the site have had, which is most of a menu. Links on the site that
    cannot be worth more than `least_worth` may be left out.
    """
    page, place = parse(reply), place_of(reply.url)
    fresh = unseen(page.anchors)
    declared = declared_feeds(page, reply.headers.get("link", ""), keep_narrow=worth >= scoring.START)
    guessed = guess_feeds(page, place, declared, first, is_start=worth >= scoring.START)
    linked = Finds() if page.nofollow else _linked(page, place, worth, fresh, unseen, least_worth)
    candidates = (
        declared + guessed.candidates + linked.candidates + (section_feeds(page, linked.links) if first else [])
    )
    new = {each.url for each in candidates if _is_new(each, unseen)}
    return Finds(
        links=linked.links + _implied_links(page, place, first),
        candidates=[each for each in with_spares_marked(candidates, page, place) if each.url in new] if new else [],
        guesses=guessed.guesses + (edition_feeds(linked.links) if first and not declared else []),
        folder=guessed.folder,
        listing=linked.listing,
        refresh=page.refresh if page.refresh != reply.url else None,
        truncated=page.truncated or linked.truncated,
        nofollow=page.nofollow,
    )


def _linked(page: Markup, place: Place, worth: int, fresh: list[Anchor], unseen: Unseen, least_worth: int) -> Finds:
    """What the page's body leads to."""
    listed = read_listing(page, place, worth, fresh)
    introduced = introduced_hrefs(page) if fresh else set()
    hopeful = fresh if introduced else worth_scoring(fresh, least_worth)
    anchored = read_anchors(hopeful, page, place, introduced) if hopeful else Finds()
    written = written_feeds(page, listed.listing) if listed.listing or _any_new(written_hints(page), unseen) else []
    candidates = listed.candidates + anchored.candidates + written
    return Finds(
        links=listed.links + anchored.links,
        candidates=candidates,
        listing=listed.listing,
        truncated=len(hopeful) < len(fresh),
    )


def _any_new(hints: list[bytes], unseen: Unseen) -> bool:
    """A hint is remembered like an anchor, so that one in a site's footer costs its pass only once."""
    return bool(unseen([("/", hint.decode("latin-1")) for hint in hints]))


def _is_new(candidate: Candidate, unseen: Unseen) -> bool:
    """Leaves out `as_written`, whose session id may differ on every page."""
    return bool(unseen([("/", f"{candidate.url} {candidate.way} {candidate.family} {candidate.says_feed}")]))


def _implied_links(page: Markup, place: Place, first: bool) -> list[Link]:
    """The page's frames, and the front page of a site that was entered elsewhere."""
    urls = [normalise(src, page.base) for src in page.frames]
    if first and not place.platform and "/" not in place.site:
        urls.append(split(page.url)[0] + "/")
    return [Link(url, scoring.HOME) for url in urls if url] + (_editions(page, place) if first else [])


def _editions(page: Markup, place: Place) -> list[Link]:
    """A menu of languages is often made by a script, and then only the head names them."""
    if page.nofollow or place.platform or folder_of(page.url) != WHOLE_HOST:
        return []
    urls = (normalise(tag_relation(tag).href, page.base) for tag in page.link_tags[:100] if "hreflang" in tag)
    return [Link(url, scoring.EDITION) for url in urls if url and url != page.url and look_of(url) is Look.PAGE]
