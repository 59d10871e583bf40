import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from feedspider.decide.admission import new_feed
from feedspider.decide.downloads import conditions
from feedspider.decide.history import polls_in
from feedspider.decide.polls import Download, Timing, after_poll
from feedspider.decide.schedule import DAY, HOUR, Rhythm, next_wait
from feedspider.model.answers import Failed
from feedspider.model.entries import Entry, ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.feeds import Sighting
from feedspider.model.finds import Way
from feedspider.model.jobs import Poll, Route, StandIn
from feedspider.model.replies import Reply

URL, START, BOUNDS = "https://a.org/feed", 1_800_000_000 // DAY * DAY, (300, DAY)


def entries(numbers, ids="https://a.org/{}"):
    return [
        Entry(ids.format(n), f"https://a.org/{n}", f"Post {n}", "", START - 1000 + n) for n in sorted(numbers)[::-1]
    ]


class Followed:
    def __init__(self, numbers=range(10), **headers):
        self.now = START
        parsed = ParsedFeed("rss2.0", "Blog", "", "en", 0, entries(numbers))
        self.feed = new_feed(Sighting(URL, Way.HAND), Reply(URL, 200, headers), parsed, START)

    def poll(self, found=None, status=200, failure=None, headers=None, wait=0, every=0, ttl=0, address="", moved_to=""):
        self.now = self.state.due
        parsed = None if found is None else ParsedFeed("rss2.0", "Blog", "", "en", ttl, found)
        got = Failed(failure, status, wait) if failure else Download(Reply(URL, status, headers or {}), parsed)
        job = Poll(
            url=address or moved_to or URL,
            feed=self.feed.id,
            route=Route((URL,) if moved_to else ()),
            stand_in=StandIn(0, Failure.GONE, 410) if address else None,
        )
        self.effects = after_poll(job, self.feed, got, Timing(self.now, BOUNDS, 0.5, every))
        self.feed = self.effects.feed
        return [int(entry.title[5:]) for entry in self.effects.entries]

    @property
    def state(self):
        return self.feed.polling

    @property
    def wait(self):
        return self.state.due - self.now


def test_only_what_comes_after_the_baseline_is_news():
    followed = Followed()
    assert followed.wait == 1800
    assert followed.poll(entries(range(2, 12))) == [10, 11]
    assert followed.poll(entries(range(10))) == []
    assert followed.poll([]) == []
    assert followed.poll(entries(range(-20, 12))) == []


@pytest.mark.parametrize("ids", ["http://a.org/{}/", "tag:a.org,2020:{}"])
def test_changed_ids_repeat_nothing(ids):
    assert Followed().poll(entries(range(1, 11), ids)) == [10]


def test_an_alias_brings_its_new_entries_but_not_its_old_ones():
    followed = Followed(range(20, 30))
    assert followed.poll(entries(range(31), "tag:{}"), address="https://a.org/atom") == [30]
    assert (followed.feed.url, followed.feed.aliases) == ("https://a.org/atom", (URL,))


def test_a_backdated_entry_and_a_new_alert_with_an_old_title_are_news():
    followed = Followed([1, 2, 8, 9])
    again = Entry("alert-2", "https://a.org/9", "Post 9", "", START + 60)
    assert followed.poll([again, *entries([1, 2, 5, 8, 9])]) == [5, 9]


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(9, 15)), max_size=12))
def test_each_entry_is_news_exactly_once(steps):
    followed, top, news = Followed(), 10, []
    for added, length in steps:
        top += added
        news += followed.poll(entries(range(top - length, top)))
    assert news == list(range(10, top))


def test_polls_that_share_nothing_are_a_gap():
    followed = Followed()
    assert followed.poll(entries(range(50, 60))) == list(range(50, 60))
    assert polls_in(followed.state.history)[0].gap and followed.wait == BOUNDS[0]


def test_each_validator_is_kept_by_itself_and_dropped_once_a_week():
    followed = Followed(**{"etag": 'W/"a"', "last-modified": "Tue, 01 Jan 2041 00:00:00 GMT"})
    followed.poll(status=304, headers={"etag": '"b"'})
    assert conditions(followed.state, START + DAY) == {
        "If-None-Match": '"b"',
        "If-Modified-Since": "Tue, 01 Jan 2041 00:00:00 GMT",
    }
    assert conditions(followed.state, START + 8 * DAY) == {}


def test_an_etag_that_never_matches_gives_way_to_the_date():
    headers = {"etag": '"a-gzip"', "last-modified": "then"}
    followed = Followed(**headers)
    followed.poll(headers=headers)
    followed.poll(headers=headers)
    assert conditions(followed.state, followed.now) == {"If-Modified-Since": "then"}


def test_only_a_lasting_redirect_to_the_same_feed_moves_it():
    followed, new = Followed(), "https://b.org/feed"
    for target in (new, "", new, new):
        followed.poll(status=304, moved_to=target)
        assert followed.feed.url == URL
    followed.poll(status=304, moved_to=new)
    assert (followed.feed.url, followed.feed.aliases) == (new, (URL,))


def test_failures_back_off_until_the_feed_is_dead_and_it_can_recover():
    followed, waits, searches = Followed(), [], 0
    while followed.feed.state != "dead":
        followed.poll(status=404, failure=Failure.MISSING)
        waits.append(followed.wait)
        searches += followed.effects.search_again
    assert waits == sorted(set(waits)) and followed.now - START > 3 * DAY and searches
    followed.poll(status=304)
    assert followed.feed.state == "active"


def test_hints_stay_within_the_bounds_but_retry_after_does_not():
    followed = Followed()
    followed.poll(status=304, headers={"cache-control": "public, max-age=36000"})
    assert followed.wait == 36000
    followed.poll(entries(range(10)), ttl=9 * DAY)
    assert 0.95 * DAY <= followed.wait <= DAY
    followed.poll(status=429, failure=Failure.RATE_LIMITED, wait=3 * DAY)
    assert followed.wait >= 3 * DAY
    followed.poll(status=304, every=1800)
    assert followed.wait == 1800


def test_the_schedule_follows_rate_hour_and_weekday():
    def wait(posted, now):
        return next_wait(Rhythm.starting(posted, START), now, (60, 7 * DAY), watched=90 * DAY)[0]

    mornings = [START - day * DAY + 9 * HOUR + n * 600 for day in range(1, 57) for n in range(5)]
    weekly = [moment for moment in mornings if (START - moment) // DAY % 7 == 5]
    assert wait(mornings, START + 9 * HOUR) * 5 < wait(mornings, START + 20 * HOUR)
    assert wait(mornings, START + 9 * HOUR) * 2 < wait(mornings[::10], START + 9 * HOUR)
    assert wait(weekly, START + DAY + 9 * HOUR) * 2 < wait(weekly, START + 3 * DAY + 9 * HOUR)


@given(st.lists(st.integers(0, START + DAY), max_size=30), st.floats(0, 1), st.integers(0, 10**6))
def test_a_wait_is_always_within_its_bounds(posted, luck, hint):
    rhythm = Rhythm.unpack(Rhythm.starting(posted, START).pack())
    assert 900 <= next_wait(rhythm, START + HOUR, (900, 6 * HOUR), watched=DAY, hint=hint, luck=luck)[0] <= 6 * HOUR


def test_a_repeated_notice_and_a_backdated_replacement_are_news():
    followed, notice = Followed([1, 2, 3]), Entry("second", "https://a.org/3", "Post 3", "", 0)
    assert followed.poll([notice, *entries([1, 2, 3])]) == [3]
    assert Followed([5]).poll(entries([4])) == [4]


def test_odd_polls_do_not_stop_the_polling_until_they_are_the_rule():
    def after(feed, found):
        got = Download(Reply(URL, 200), ParsedFeed("rss2.0", "Blog", "", "en", 0, found))
        return after_poll(Poll(url=URL, feed=feed.id), feed, got, Timing(START, BOUNDS, 0.5)).feed

    feed, tiers = replace(Followed().feed, by_hand=False), []
    replies = [Entry("", f"https://a.org/r{n}", f"Re: Post {n}") for n in range(5)]
    for found in [[Entry("", "", "", "Down for maintenance")]] * 4 + [replies, entries(range(9))] + [replies] * 3:
        feed = after(feed, found)
        tiers.append(feed.tier)
    assert tiers == ["extra"] * 8 + [""]


def test_a_feed_that_posts_on_the_hour_is_polled_just_after_it():
    rhythm = Rhythm.unpack(Rhythm.starting([START - HOUR * n for n in range(500)], START).pack())
    for now in range(START + 1500, START + 2500, 100):
        assert 0 < (now + next_wait(rhythm, now, BOUNDS, watched=DAY * 99)[0]) % HOUR < 180
