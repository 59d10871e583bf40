import pytest

from feedspider.decide import before
from feedspider.decide.pages import after_page
from feedspider.decide.planting import planting_of
from feedspider.decide.verdicts import summary_of
from feedspider.decide.waits import pace_after
from feedspider.model.answers import Failed, Html, Redirect
from feedspider.model.failures import Failure
from feedspider.model.finds import Candidate, Finds, Link, Way
from feedspider.model.jobs import Page, Poll, Verify
from feedspider.model.outcomes import Context, Fate, Pace
from feedspider.model.replies import Reply
from feedspider.model.seeds import Seed
from feedspider.model.sites import SiteRecord, SiteState, Stop
from feedspider.model.views import CrawlView, Terms
from feedspider.read.pages.scoring import START

HOME, NOW = "https://a.org", 1_800_000_000


def after(got, path="/", worth=300, site=None, **state):
    context = Context(view=CrawlView(), site=site or SiteState(origin=HOME, **state))
    return after_page(Page(url=context.site.origin + path, worth=worth), context, got, NOW)


def test_a_page_is_charged_and_gives_its_links_and_its_candidates_in_order():
    candidates = [Candidate(f"{HOME}/x?{n}", Way.LISTING, "x") for n in (1, 2)] + [Candidate(HOME + "/f", Way.LINK_TAG)]
    outcome = after(Html(Finds([Link(HOME + "/rss", 700, True)], candidates)), failure=Failure.TIMEOUT)
    assert (outcome.site.pages, outcome.site.failure, outcome.site.visited) == (1, None, NOW)
    assert outcome.links[0].found_on == HOME + "/"
    assert [new.job.url for new in sorted(outcome.jobs, key=lambda new: new.priority)][:2] == [
        HOME + "/f",
        HOME + "/x?1",
    ]


def test_a_move_to_www_changes_the_origin_and_does_not_count_the_path_as_fetched():
    outcome = after(Redirect("https://www.a.org/"))
    assert (outcome.site.origin, outcome.fetched, outcome.links[0].url) == (
        "https://www.a.org",
        (),
        "https://www.a.org/",
    )


def test_only_a_seed_hands_its_place_to_the_site_that_it_redirects_to():
    assert after(Redirect("https://b.net/"), worth=START).seed_moves_to == "https://b.net/"
    outcome = after(Redirect("https://b.net/"), "/out", pages_read=1)
    assert (outcome.seed_moves_to, outcome.site.moved_to, outcome.links[0].url) == ("", "", "https://b.net/")


def test_a_page_that_sets_a_cookie_and_redirects_to_itself_is_asked_again_with_it():
    (again,) = after(Redirect(HOME + "/", cookies=("seen=1",))).jobs
    assert again.job.url == HOME + "/" and again.job.route.cookies
    assert after(Redirect(HOME + "/")).jobs == ()


def test_each_origin_is_tried_before_the_site_waits():
    site, tried = planting_of(Seed(HOME + "/", bare=True), SiteState(), NOW).after, []
    for _ in range(4):
        tried.append(site.origin)
        outcome = after(Failed(Failure.CONNECT), site=site)
        site = outcome.site
    assert tried == [HOME, "https://www.a.org", "http://a.org", "http://www.a.org"]
    assert (outcome.fate, site.origin, site.failures_in_a_row) == (Fate.KEEP, HOME, 1)


def test_one_broken_page_is_tried_later_and_holds_up_no_other():
    outcome = after(Failed(Failure.SERVER, 500), "/x", pages_read=1)
    assert (outcome.wait, outcome.links[0].tries, outcome.links[0].score) == (0, 1, 150)


def test_a_hub_falls_due_once_a_day_and_only_its_listing_is_read_again():
    seed = Seed(HOME + "/news/all", hub=True)
    site = planting_of(seed, SiteState(), NOW).after
    assert [planting_of(seed, site, NOW + wait).begins_round for wait in (3600, 86400)] == [False, True]
    assert [after(Html(Finds()), path, site=site).for_this_round for path in ("/news/all?page=2", "/news/7")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("known", "stop"),
    [
        ({"site": SiteState(pages=49)}, None),
        ({"site": SiteState(pages=50)}, Stop.SITE_CAP),
        ({"site": SiteState(redirects=60)}, Stop.SITE_CAP),
        ({"domain_pages": 1000}, Stop.DOMAIN_CAP),
        ({"domain_pages": 1000, "seed_groups": frozenset()}, None),
    ],
)
def test_caps(known, stop):
    assert before.cap_reached(Context(view=CrawlView(), **known), hub_pages=9) is stop


def test_terms_spare_a_seed_and_what_a_matching_page_names():
    terms, site = Terms(include=("physics",), exclude=("old",)), SiteState()
    jobs = [
        Page(url=HOME + "/", worth=START),
        Verify(url=HOME + "/f", way=Way.LINK_TAG, found_on=HOME + "/Physics"),
        Page(url=HOME + "/music", worth=300),
        Page(url=HOME + "/physics/old", worth=START),
    ]
    assert [before.allows(terms, job, site) for job in jobs] == [True, True, False, False]


def test_a_503_holds_a_domain_in_a_crawl_but_not_in_a_poll_or_on_a_platform():
    def pace(job, view):
        return pace_after(
            job, Context(view=view), Reply("", 503, failure=Failure.UNAVAILABLE, requested=True, wait=9), 1
        )

    assert pace(Page(url=HOME + "/", worth=1), CrawlView()) == Pace(rest=1, hold=9)
    assert pace(Page(url="https://a.blogspot.com/", worth=1), CrawlView()) == Pace(rest=1, slow=9)
    assert pace(Poll(url=HOME + "/f", feed="f"), None) == Pace(rest=1)


@pytest.mark.parametrize(
    ("state", "links", "outcome"),
    [
        (SiteState(), 1, "not visited"),
        (SiteState(failure=Failure.PARKED), 1, "gone"),
        (SiteState(pages_read=3), 0, "none"),
        (SiteState(pages_read=3), 1, "unfinished"),
        (SiteState(pages_read=3, stop=Stop.SITE_CAP), 1, "cap reached"),
        (SiteState(pages_read=3, withheld=1), 0, "barred by robots.txt"),
    ],
)
def test_none_is_said_only_of_a_site_that_was_read_to_the_end(state, links, outcome):
    assert summary_of(SiteRecord("a.org", state, links), [], []).outcome == outcome
