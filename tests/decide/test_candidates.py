import pytest

from feedspider.decide import before, redirects, robots
from feedspider.decide.candidates import after_candidate, after_feed, sighting_of
from feedspider.decide.link_checks import asked_with_get
from feedspider.decide.reading import tried_again
from feedspider.decide.searches import after_search
from feedspider.model.answers import Failed, Html, Redirect
from feedspider.model.failures import Failure
from feedspider.model.feeds import Feed, State
from feedspider.model.finds import Candidate, Finds, Link, Way
from feedspider.model.jobs import LinkCheck, Read, RobotsHop, Search, Verify
from feedspider.model.outcomes import Context, Fate, Streak
from feedspider.model.replies import Reply
from feedspider.model.sites import SiteState
from feedspider.model.views import CrawlView

URL, NOW, CRAWL = "https://a.org/feed.xml", 1_800_000_000, Context(view=CrawlView(), owner_name="a.org")


def job(way=Way.LINK_TAG, **more):
    return Verify(url=URL, way=way, found_on="https://a.org/", **more)


@pytest.mark.parametrize(
    ("way", "failure", "state"),
    [
        (Way.LINK_TAG, Failure.MISSING, State.DEAD),
        (Way.LINK_TAG, Failure.NOT_FEED, None),
        (Way.ANCHOR, Failure.MISSING, None),
        (Way.ANCHOR, Failure.BARRED, State.UNVERIFIED),
        (Way.GUESS, Failure.BLOCKED, None),
        (Way.HAND, Failure.TIMEOUT, State.UNVERIFIED),
    ],
)
def test_what_is_recorded_of_a_candidate_that_fails(way, failure, state):
    record = after_candidate(job(way), CRAWL, Failed(failure), NOW).unverified
    assert (record and record.state) == state


def test_another_form_is_tried_at_once_and_a_passing_failure_later():
    (other,) = after_candidate(job(fallbacks=(URL + "?sid=1",)), CRAWL, Failed(Failure.MISSING), NOW).jobs
    (later,) = after_candidate(job(), CRAWL, Failed(Failure.RATE_LIMITED, 429, wait=90), NOW).jobs
    assert (other.job.url, other.wait, later.job.tries, later.wait) == (URL + "?sid=1", 0, 1, 90)
    assert not after_candidate(job(Way.GUESS, guess=True), CRAWL, Failed(Failure.SERVER), NOW).jobs


def test_a_feed_is_listed_at_the_last_address_before_a_temporary_redirect():
    hop = job()
    for target, permanent in (("https://b.org/f", True), ("https://cdn.net/1", False), ("https://cdn.net/2", True)):
        hop = redirects.follow(hop, Redirect(target, permanent), NOW).jobs[0].job
    assert sighting_of(hop).url == "https://b.org/f" and len(sighting_of(hop).aliases) == 3
    assert redirects.follow(hop, Redirect(URL), NOW) is None


def test_a_guess_waits_for_the_other_candidates_and_is_dropped_once_one_works():
    guess = job(Way.GUESS, guess=True)
    assert before.needless(guess, CRAWL) is None
    assert before.needless(guess, Context(view=CRAWL.view, owner_is_busy=True)).fate is Fate.LEAVE
    owner = after_feed(job(), CRAWL, Feed("f", URL), NOW).owner
    assert before.needless(guess, Context(view=CRAWL.view, owner=owner)).fate is Fate.DONE


def test_a_family_is_given_up_after_refusals_in_a_row():
    member = job(Way.LISTING, long_shot=True, family="x", patience=3)
    assert after_candidate(member, CRAWL, Failed(Failure.MISSING), NOW).streak is Streak.LONGER
    assert after_feed(member, CRAWL, Feed("f", URL), NOW).streak is Streak.ENDED
    assert before.needless(member, Context(view=CRAWL.view, refusals=3)).owner == SiteState(dropped=True)


def test_a_known_feed_is_fetched_only_to_try_https():
    assert before.is_known(job(), Context(feed=Feed("f", URL)))
    assert not before.is_known(job(), Context(feed=Feed("f", "http://a.org/feed.xml")))
    assert not before.is_known(job(Way.HAND), Context(feed=Feed("f", URL, state=State.REMOVED)))


def test_a_search_reads_listings_and_guesses_only_if_nothing_is_named():
    finds = Finds([Link("https://a.org/rss", 700, True)], guesses=[Candidate(URL, Way.GUESS)])
    first = after_search(Search(url="https://a.org/"), Context(), Html(finds), NOW)
    assert [type(new.job) for new in first.jobs] == [Search, Verify]
    assert after_search(first.jobs[0].job, Context(), Html(finds), NOW).jobs == []


def test_what_an_answer_for_robots_txt_means():
    def ruling(status, failure=None, **more):
        return robots.ruling_of(
            RobotsHop(url="https://a.org/robots.txt"), Reply("", status, failure=failure, **more), NOW
        )

    assert ruling(404, Failure.MISSING).rules == ""
    assert ruling(500, Failure.SERVER).failure is Failure.ROBOTS_DOWN
    assert ruling(200, body=b"User-agent: *\nDisallow: /x").rules == "Disallow: /x"
    hop = ruling(301, location="https://b.org/robots.txt").hop
    assert robots.origins_ruled_by(hop) == ["https://a.org", "https://b.org"]


def test_a_refused_head_is_asked_again_with_get_and_read_does_not_wait_long():
    again = asked_with_get(LinkCheck(url=URL, story="s"), 405).jobs[0].job
    assert again.method == "GET" and asked_with_get(again, 405) is None
    read = Read(url=URL, feed_url=URL)
    assert tried_again(read, Failed(Failure.SERVER)) and not tried_again(read, Failed(Failure.RATE_LIMITED, wait=600))
