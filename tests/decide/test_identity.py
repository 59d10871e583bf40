from hypothesis import given
from hypothesis import strategies as st

from feedspider.decide.identity import Likeness, are_twins, sketch_of
from feedspider.model.entries import Enclosure, Entry
from feedspider.read.feeds.parse import parse_feed
from tests.localweb.content import Blog


def feed(numbers, title="Blog", home="https://a.org/", link=None):
    entries = [Entry("", link or f"https://a.org/{n}", f"Post {n}", "", n) for n in numbers]
    return Likeness(title, home, sketch_of(entries, home), max(numbers, default=0))


def likeness(parsed):
    return Likeness(parsed.title, parsed.home, sketch_of(parsed.entries, parsed.home), parsed.entries[0].published)


def down(top, count):
    return list(range(top, top - count, -1))


def test_formats_and_lengths_of_one_blog_are_twins():
    blog = Blog("https://a.org/", entries=30)
    forms = [("rss", 10), ("atom", 25), ("json", 3), ("burned", 15)]
    first, *others = [likeness(parse_feed(blog.text(*each).encode(), blog.home)) for each in forms]
    assert all(are_twins(first, other) for other in others)


def test_twins_may_differ_in_title_and_in_age():
    assert are_twins(feed(down(50, 10), "Blog (Atom)"), feed(down(50, 10), "Blog - RSS 2.0"))
    assert are_twins(feed(down(50, 10), "Latest posts"), feed(down(50, 10), "Ann writes"))
    assert are_twins(feed(down(50, 10)), feed(down(53, 10)))
    assert are_twins(feed(down(50, 10)), feed(down(50, 2))._replace(cut_short=True))


def test_what_only_overlaps_stays_apart():
    whole = feed(down(50, 10))
    assert not are_twins(whole, feed([50, 48, 47, 30, 20]))
    assert not are_twins(whole, feed(down(50, 10), "Physics - Blog"))
    assert not are_twins(whole, feed(down(50, 10), "Planet", "https://planet.net/"))
    assert not are_twins(whole, feed(down(50, 2)))
    assert not are_twins(whole, feed(down(90, 10)))
    assert not are_twins(whole, feed(down(46, 3)))
    assert not are_twins(feed(down(9, 3), "Alerts for North County"), feed(down(9, 3), "Alerts for South County"))
    assert not are_twins(feed([]), feed([]))
    assert not are_twins(*[feed([1], "Alerts", link="https://a.org/")] * 2)


def test_one_link_for_all_entries_merges_no_feeds():
    assert not are_twins(feed(down(9, 5), link="https://a.org/"), feed(down(90, 5), link="https://a.org/"))


FEEDS = st.builds(
    feed, st.lists(st.integers(1, 12), unique=True).map(lambda ns: sorted(ns)[::-1]), st.sampled_from(["A", "B"])
)


@given(FEEDS, FEEDS)
def test_being_twins_is_mutual_and_needs_shared_entries(one, other):
    assert are_twins(one, other) == are_twins(other, one)
    assert are_twins(one, one) == bool(one.sketch)
    assert not are_twins(one, feed(down(99, 10), one.title))


def test_other_enclosures_keep_feeds_apart_but_pictures_do_not():
    def show(*enclosures):
        entries = [Entry("", f"https://a.org/{n}", f"Show {n}", enclosures=enclosures) for n in range(5)]
        return Likeness("Show", "https://a.org/", sketch_of(entries), 0)

    assert not are_twins(
        show(Enclosure("https://a.org/1.mp3", "audio/mpeg")), show(Enclosure("https://a.org/1.ogg", "audio/ogg"))
    )
    assert are_twins(show(), show(Enclosure("https://a.org/1.jpg", "image/jpeg")))
