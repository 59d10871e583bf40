import time
from collections import Counter

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from feedspider.actions.plant import plant
from feedspider.model.finds import Link
from feedspider.model.jobs import NewJob, Poll
from feedspider.model.outcomes import Fate, Outcome, Pace
from feedspider.model.seeds import Seed
from feedspider.model.views import CrawlView, DutyView
from feedspider.store.acks import Ack
from feedspider.store.activity import Activity
from feedspider.store.frontier import Frontier
from feedspider.store.sites import Sites
from feedspider.store.views import Views
from feedspider.web.urls import split


def opened(store, *urls, group=None):
    view = Views(store).open(CrawlView(groups=frozenset([group] if group else []), anywhere=not group))
    plant(store, [Seed(url) for url in urls])
    return Frontier(store), view


def fetched(lease, *urls, rest=0, links=()):
    site = replace(lease.context.site, pages=lease.context.site.pages + 1)
    links = [*links, *(Link(url, 100) for url in urls)]
    return Ack(lease, Outcome(site=site, fetched=[split(lease.job.url)[1]], links=links), Pace(rest=rest))


def expire(store, lease):
    lane, view = lease.ticket.lane, lease.ticket.view
    store.batch([("DEL", f"{store.prefix}gate:{lane}"), ("ZADD", f"{store.prefix}lanes:{view}", 0, lane)])


def test_a_queue_that_was_left_comes_back_when_its_site_has_something_new(store):
    frontier, view = opened(store, "https://a.edu/", "https://b.edu/")
    (first, second), _ = frontier.exchange([], [view], 2)
    assert frontier.exchange([Ack(first, Outcome(fate=Fate.LEAVE))], [view], 2).leases == []
    (again,), _ = frontier.exchange([fetched(second, first.job.url + "news")], [view], 2)
    assert again.job == first.job


def test_a_lane_has_one_job_out_and_then_rests(store):
    frontier, view = opened(store, "https://a.edu/", "https://news.a.edu/")
    _, another_view = opened(store, group="edu")
    (lease,), _ = frontier.exchange([], [view], 9)
    assert frontier.exchange([], [view, another_view], 9)[0] == []
    leases, wait = frontier.exchange([fetched(lease, rest=30)], [view], 9)
    assert leases == [] and 29 < wait < 31


def test_a_late_ack_stores_its_result_but_opens_no_lane(store):
    frontier, view = opened(store, "https://a.edu/")
    (lost,), _ = frontier.exchange([], [view], 1)
    expire(store, lost)
    (again,), _ = frontier.exchange([], [view], 1)
    assert again.job.url == lost.job.url
    assert frontier.exchange([fetched(lost, "https://a.edu/next")] * 2, [view], 1)[0] == []
    (following,), _ = frontier.exchange([fetched(again)], [view], 1)
    assert (following.job.url, following.context.site.pages) == ("https://a.edu/next", 1)


def test_the_worst_links_are_dropped_not_the_latest(store):
    frontier, view = opened(store, "https://a.edu/")
    (lease,), _ = frontier.exchange([], [view], 1)
    (lease,), _ = frontier.exchange([fetched(lease, *(f"https://a.edu/{n}" for n in range(400)))], [view], 1)
    late = fetched(lease, links=[Link("https://a.edu/best", 500), Link("https://a.edu/good", 400)])
    (lease,), _ = frontier.exchange([late], [view], 1)
    assert lease.job.url == "https://a.edu/best" and Activity(store).links_queued() == 250


def test_a_poll_has_the_right_of_way_in_a_busy_lane(store):
    frontier, view = opened(store, "https://a.edu/", "https://a.edu/2")
    polls = DutyView("fast", rank=3)
    (lease,), _ = frontier.exchange([], [view], 1)
    frontier.enqueue([NewJob(Poll(url="https://a.edu/feed", feed="f"), duty="fast")])
    assert frontier.exchange([], [polls], 1)[0] == []
    assert frontier.exchange([fetched(lease)], [view], 1)[0] == []
    time.sleep(0.55)
    assert [type(lease.job) for lease in frontier.exchange([], [view, polls], 2)[0]] == [Poll]


def test_views_take_turns(store):
    frontier, edu = opened(store, *(f"https://s{n}.{end}/" for n in range(9) for end in ("edu", "gov")), group="edu")
    leases, _ = frontier.exchange([], [edu, opened(store, group="gov")[1]], 6)
    assert Counter(lease.site[-3:] for lease in leases) == {"edu": 3, "gov": 3}


URLS = st.builds(
    "https://{}/{}".format, st.sampled_from(["a.edu", "x.a.edu", "b.gov", "c.blogspot.com"]), st.integers(0, 5)
)
STEPS = st.tuples(st.sampled_from(["ack", "twice", "die", "release"]), st.lists(URLS, max_size=4))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, max_size=15))
def test_whatever_happens_each_link_is_done_once_and_no_lane_is_shared(store, steps):
    Views(store).drop_crawls()
    Sites(store).forget_all()
    store.delete_matching("gate:*")
    frontier, view = opened(store, "https://a.edu/0", "https://b.gov/0")
    added, done, held, deaths = {"https://a.edu/0", "https://b.gov/0"}, [], [], 0
    for action, urls in [*steps, *[("ack", [])] * 30]:
        held += frontier.exchange([], [view], 3)[0]
        assert len({lease.ticket.lane for lease in held}) == len(held)
        if not held:
            break
        lease = held.pop(0)
        if action == "die" and (deaths := deaths + 1) < 2:
            expire(store, lease)
        elif action in ("release", "die"):
            frontier.exchange([Ack(lease, Outcome(fate=Fate.KEEP))], [], 0)
        else:
            frontier.exchange([fetched(lease, *urls)] * (2 if action == "twice" else 1), [], 0)
            added.update(urls)
            done.append(lease.job.url)
    assert sorted(done) == sorted(added)
    assert Activity(store).links_queued() == 0
