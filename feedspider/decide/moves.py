"""When a feed changes its address: by a redirect, by an alias that stands in, or by its own word."""

from msgspec.structs import replace

from feedspider.decide.identity import Likeness, naming_words, plain_title, sketch_of, unpack
from feedspider.decide.novelty import news_in
from feedspider.decide.ownership import twin_at
from feedspider.model.answers import Failed
from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import BUSY, Failure
from feedspider.model.feeds import SITEMAP, Feed, Reason, polling_of
from feedspider.model.jobs import Compare, Poll, StandIn
from feedspider.web.places import place_of, url_key

MOVES_TO_BELIEVE = 3
FAILURES_BEFORE_ALIAS = 3
ALIASES_TRIED = 4

_ANY_FEEDS_WORDS = {"news", "blog", "home", "updates", "podcast", "untitled", "press", "releases"}


def looks_the_same(feed: Feed, url: str, other: Likeness) -> bool:
    """Whether what is served at `url` shares an entry with the feed, or a title that strangers would not have too."""
    if not set(unpack(polling_of(feed).sketch)).isdisjoint(unpack(other.sketch)):
        return True
    is_at_home = place_of(url).domain in (place_of(feed.url).domain, place_of(feed.site_url).domain)
    is_telling = is_at_home or bool(naming_words(feed.title) - _ANY_FEEDS_WORDS)
    return is_telling and plain_title(other.title) == plain_title(feed.title)


def is_same_publication(feed: Feed, url: str, parsed: ParsedFeed) -> bool:
    if looks_the_same(feed, url, Likeness(parsed.title, parsed.home, sketch_of(parsed.entries, parsed.home), 0)):
        return True
    if feed.is_substitute and place_of(url).site == place_of(feed.url).site:
        return True
    return news_in(parsed.entries, polling_of(feed).seen, feed.first_seen, feed.last_entry).overlaps


def is_at_a_trusted_address(job: Poll, feed: Feed) -> bool:
    """If not, the poll must read what is there, and see that it is the same publication."""
    is_an_index = feed.format == SITEMAP and polling_of(feed).moving_to and not job.route.via
    if job.stand_in or is_an_index:  # the validators that we have are not this address's
        return False
    if not job.route.via or url_key(job.url) in (url_key(feed.url), url_key(polling_of(feed).moving_to or feed.url)):
        return True
    is_for_now = url_key(job.lasting_url) == url_key(feed.url)  # as to a server that signs each address anew
    return is_for_now and place_of(job.url).domain in {place_of(url).domain for url in (feed.url, *feed.own_aliases)}


def own_failure(job: Poll, failed: Failed) -> Failed:
    """An alias's failure is not the feed's."""
    return Failed(job.stand_in.failure, job.stand_in.status) if job.stand_in else failed


def next_stand_in(job: Poll, feed: Feed, failed: Failed) -> Poll | None:
    """The poll of an alias, if one should be tried before this failure is recorded."""
    number, aliases = job.stand_in.number + 1 if job.stand_in else 0, feed.own_aliases[:ALIASES_TRIED]
    is_gone = failed.failure in (Failure.GONE, Failure.PARKED, Failure.ANOTHER_FEED)
    is_dying = failed.failure not in BUSY and feed.failures + 1 >= FAILURES_BEFORE_ALIAS
    if number >= len(aliases) or not (is_gone or is_dying):
        return None
    stand_in = StandIn(number, failed.failure, failed.status)
    return Poll(url=aliases[number], feed=feed.id, scheduled_as=job.scheduled_as, stand_in=stand_in)


def moved(job: Poll, feed: Feed) -> Feed:
    """After a poll that worked. An alias takes over at once. A permanent redirect must last for several polls."""
    if job.stand_in:
        return _at_address(feed, job.lasting_url)
    state = polling_of(feed)
    if not job.route.via and not state.moving_to:
        return feed
    if job.lasting_url == feed.url:
        return replace(feed, polling=replace(state, moving_to=job.url if job.route.via else "", moves_seen=0))
    moves_seen = state.moves_seen + 1 if job.lasting_url == state.moving_to else 1
    if moves_seen >= MOVES_TO_BELIEVE:
        return _at_address(feed, job.lasting_url)
    return replace(feed, polling=replace(state, moving_to=job.lasting_url, moves_seen=moves_seen))


def announced(feed: Feed, parsed: ParsedFeed) -> list[Compare]:
    """A look at the new address that the feed names, unless it has had that one before."""
    url = parsed.moved_to
    if not url or (url_key(url) in map(url_key, (feed.url, *feed.aliases)) and not twin_at(feed, url)):
        return []
    return [Compare(url=url, feed=feed.id, is_announced=True)]


def at_announced_address(feed: Feed, url: str, now: int) -> Feed:
    state = replace(polling_of(feed), etag="", modified="", digest=0, due=now, reason=Reason.ALIAS)
    return _at_address(replace(feed, polling=state), url)


def _at_address(feed: Feed, url: str) -> Feed:
    return replace(
        feed,
        url=url,
        aliases=tuple(sorted({*feed.aliases, feed.url} - {url})),
        twins=tuple(twin for twin in feed.twins if twin is not twin_at(feed, url)),
        polling=replace(polling_of(feed), moving_to="", moves_seen=0, ignored_etags=0),
    )
