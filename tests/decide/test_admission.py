from feedspider.decide.admission import MustRecheck, Neighbours, admission_of, new_feed, unverified_feed
from feedspider.decide.credit import credited_sites, labelled
from feedspider.model.entries import Entry, ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.feeds import Sighting, State
from feedspider.model.finds import Way
from feedspider.model.groups import Groups
from feedspider.model.replies import Reply
from feedspider.model.seeds import Claim, SiteSeeds

NOW = 1_800_000_000


def sighted(url, newest=9, title="Notes", now=NOW, way=Way.LINK_TAG, page="https://a.gov/"):
    entries = [Entry("", f"https://a.gov/{n}", f"Post {n}", "", now - 100 + n) for n in range(newest, newest - 5, -1)]
    seen = Sighting(url, way, page)
    return new_feed(seen, Reply(url, 200), ParsedFeed("rss2.0", title, "https://a.gov/", "en", 0, entries), now), seen


def admitted(fresh, **near):
    return admission_of(*fresh, Neighbours(**near), (), NOW)


def test_a_twin_becomes_an_alias_and_the_better_address_is_listed():
    known, _ = sighted("http://a.gov/feed.xml")
    answer = admitted(sighted("https://a.gov/atom.xml"), sharing_an_entry=[known])
    assert (answer.is_new, answer.feed.id, answer.feed.url) == (False, known.id, "https://a.gov/atom.xml")
    assert answer.feed.aliases == (known.url,)


def test_a_namesake_that_was_read_long_ago_is_fetched_again_first():
    known, _ = sighted("https://a.gov/feed.xml", now=NOW - 10**6)
    assert admitted(sighted("https://a.gov/atom.xml", newest=50), namesakes=[known]) == MustRecheck(known)


def test_the_record_of_a_dead_address_gives_way_to_the_feed_there():
    fresh = sighted("https://a.gov/feed.xml")
    dead = unverified_feed(Sighting(fresh[0].url, Way.HAND, failure=Failure.MISSING, state=State.DEAD), NOW - 9)
    answer = admitted(fresh, at_its_addresses=[dead])
    assert answer.is_new and answer.feed.works and answer.feed.by_hand and answer.feed.first_seen == NOW - 9


def test_a_page_is_credited_with_what_it_declares_but_not_with_what_it_links_to():
    def sites(way):
        return credited_sites("https://b.net/", Sighting("https://b.net/feed.xml", way, "https://a.gov/"))

    assert (sites(Way.LINK_TAG), sites(Way.ANCHOR)) == (["b.net", "a.gov"], ["b.net"])


def test_the_most_specific_seed_names_the_organisation():
    feed, _ = sighted("https://lab.a.gov/feed.xml", page="https://lab.a.gov/")
    seeds = {
        "a.gov": SiteSeeds(frozenset({"news"}), {"/": Claim("Agency")}),
        "lab.a.gov": SiteSeeds(claims={"/": Claim("Lab")}),
    }
    feed = labelled(feed, seeds, Groups())
    assert (feed.organization, feed.groups) == ("Lab", ("gov", "news"))
