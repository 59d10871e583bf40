"""When entries of two feeds are one story."""

from xxhash import xxh3_64_hexdigest

from feedspider.decide.identity import bare, content_key
from feedspider.decide.marks import mark_of
from feedspider.model.entries import Entry
from feedspider.model.feeds import Listing
from feedspider.web.places import place_of_site


def story_of(entry: Entry, feed: Listing, correction: bool) -> tuple[str, list[str]]:
    """A name for its publisher, link, title and date; and signs, of which the other entry must have one too.

    An id that is just the link is no sign without a date: status feeds have one link for all that they say.
    """
    mark = mark_of(entry)
    text = f"text {mark.words} {mark.numbers}"
    domain = place_of_site(feed.sites[0]).domain
    story = xxh3_64_hexdigest(f"{domain} {entry.published} {correction and text}".encode() + content_key(entry))
    name = bare(entry.id or entry.url)
    has_id = entry.published or name != bare(entry.url)
    return story, [text, f"id {xxh3_64_hexdigest(name.encode())}"] if has_id else [text]
