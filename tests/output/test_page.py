"""The HTML report, in a real browser."""

import os
import shutil
import time
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from feedspider.model.failures import Failure
from feedspider.model.feeds import Listing
from feedspider.model.finds import Way
from feedspider.model.rows import SiteSummary, Verdict
from feedspider.output import page_words
from feedspider.output.page import render
from feedspider.output.page_data import PageData
from tests.localweb.content import a, add_blog, page

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
PHONE = {"width": 390, "height": 700}
NOON = 1_780_315_200  # 2026-06-01
ECOLE, APPLE, ZEBRA, OL = "École d’été", "apple", "Zebra", "Øl og mat"
FEEDS = [
    Listing("1", "http://a.edu/feed", ECOLE, "http://www.lycee.example/", ("edu",), language="fr", last_entry=NOON),
    Listing("2", "http://b.edu/" + "long" * 40, ZEBRA, groups=("edu",), language="en", last_entry=NOON + 60),
    Listing("3", "http://c.gov/feed", APPLE, groups=("gov",), failure=Failure.TIMEOUT, failures=6),
    Listing("4", "http://d.gov/feed", OL, groups=("gov",), language="no", last_entry=NOON - 60, sites=("mat.gov",)),
]
SITES = [
    SiteSummary("a.edu", Verdict.FOUND, feeds=(FEEDS[0],), organization="Lycée", visited=NOON),
    SiteSummary("bare.org", Verdict.NONE, substitute="http://bare.org/news", visited=NOON),
    SiteSummary("big.org", Verdict.CAPPED, "pages read: 20; links left: 7"),
    SiteSummary("old.org", Verdict.UNREACHABLE, str(Failure.OLD_TLS)),
]
NO_GROUP = dict.fromkeys(
    ("feeds", "sites_visited", "active", "found_by_crawling", "missed_by_link_tags", "requests"), 0
)
NO_FIGURES = {"made": "", "total": 0, "groups": {"all": NO_GROUP | {"outcomes": {}}}} | {
    name: {} for name in ("hosts", "found_by", "last_entry", "polls", "failing", "left_out")
}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def tab(browser):
    context = browser.new_context(offline=True, viewport=PHONE, has_touch=True, locale="en-GB")
    tab, events = context.new_page(), []
    for name in ("dialog", "pageerror", "console"):
        tab.on(name, lambda event: events.append(str(event)))
    yield tab
    context.close()
    assert events == []


@pytest.fixture
def written(tmp_path):
    """Gives the address of a report of these feeds and sites."""

    def write(feeds=FEEDS, sites=SITES):
        data = PageData(["edu", "gov"])
        for feed in feeds:
            data.add_feed(feed, feed.status(NOON))
        for site in sites:
            data.add_site(site)
        (path := tmp_path / "report.html").write_text(render(NO_FIGURES, data), encoding="utf-8")
        return path.as_uri()

    return write


def names(tab, table="feeds"):
    return tab.locator(f"#{table} .name a").all_text_contents()


def search(tab, text, table="feeds"):
    tab.fill(f"#{table} [name=search]", text)
    return names(tab, table)


def sort(tab, column):
    tab.locator(f"#feeds [data-column={column}] button").press("Enter")
    return names(tab)


def downloaded(tab):
    with tab.expect_download() as download:
        tab.locator(".download").press("Enter")
    return [each.get("text") for each in ElementTree.parse(download.value.path()).iterfind(".//outline[@xmlUrl]")]


def test_titles_from_the_web_stay_text(fs, catalogue, tab):
    fs("report --html r.html")
    tab.goto((fs.folder / "r.html").as_uri())
    assert sorted(names(tab)) == sorted(downloaded(tab)) == sorted(catalogue.values())
    assert tab.locator("img").count() == 0 and tab.locator("figure svg").count() == 3


def test_only_web_addresses_become_links(tab, written):
    script, markup = "javascript:alert(1)", "</script><img src=x>"
    site = SiteSummary("a.org", Verdict.NONE, markup, organization=markup, substitute=script)
    tab.goto(written([Listing("1", "http://a.org/feed", "a\x0bb", script, language=markup)], [site]))
    assert tab.locator("img, [href^=javascript]").count() == 0 and markup in tab.inner_text("#sites .why")
    with tab.expect_download() as download:
        tab.click(".download")
    (outline,) = ElementTree.parse(download.value.path()).iterfind(".//outline[@xmlUrl]")
    assert outline.attrib == {"type": "rss", "text": "a b", "xmlUrl": "http://a.org/feed"}


def test_a_crawls_report_names_the_site_with_no_feed_and_says_what_its_figures_count(fs, web, tab):
    add_blog(web, "http://blog.org")
    web.routes["http://bare.org/"] = page(a("/"))
    fs("find http://blog.org http://bare.org")
    fs("report --html r.html")
    tab.goto((fs.folder / "r.html").as_uri())
    tab.select_option("#sites [name=outcome]", "no feed found")
    assert names(tab, "sites") == ["bare.org"] and tab.locator("#sites time").count() == 1
    headline, figures = tab.inner_text(".headline"), tab.inner_text("#figures")
    assert "1 of 1 feeds posted within a year" in headline and "feeds were found on 1 of them" in headline
    assert "1 of 1 (100%)" in figures and "English 1" in figures
    assert "Working feeds, 1 in all" in tab.inner_text(".charts")
    text = tab.inner_text("main")
    assert [word for word in ("link tag", "304", "candidate", "poll", "seed", "anchor") if word in text] == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_sites_have_their_reasons_in_plain_words(tab, written):
    tab.goto(written())
    assert search(tab, "lycee", "sites") == ["a.edu"]
    for words, expected in (
        ("https://www.bare.org/", ("no feed found", "none led to a working feed", "bare.org/news", "2026-06-01")),
        ("big", ("partly searched", "reached its limit", "links not followed: 7")),
        ("old", ("unreachable", "its encryption is too old")),
    ):
        assert len(search(tab, words, "sites")) == 1
        assert [part for part in expected if part not in tab.inner_text("#sites .rows")] == []


def test_every_outcome_and_way_has_plain_words():
    assert set(page_words.OUTCOMES) == set(Verdict) and set(page_words.WAYS) == set(Way)


def test_search_ignores_accents_and_curly_apostrophes_and_covers_the_site(tab, written):
    tab.goto(written())
    for words in ("ecole d'ete", "D’ÉTÉ", "https://lycee.example/"):
        assert search(tab, words) == [ECOLE]
    assert search(tab, "ol og") == search(tab, "mat.gov") == [OL]


def test_titles_sort_by_locale_and_entries_by_full_time_with_undated_ones_last(browser, tab, written):
    tab.goto(address := written())
    assert names(tab) == [APPLE, ECOLE, OL, ZEBRA] == sort(tab, "title")[::-1]
    assert sort(tab, "lastEntry") == [ZEBRA, ECOLE, OL, APPLE]
    assert sort(tab, "lastEntry") == [OL, ECOLE, ZEBRA, APPLE]
    with browser.new_context(offline=True, locale="da") as context:
        (danish := context.new_page()).goto(address)
        assert names(danish) == [APPLE, ECOLE, ZEBRA, OL]


def test_languages_have_names_and_failing_feeds_can_be_listed(tab, written):
    tab.goto(written())
    assert tab.locator("[name=language] option").all_text_contents()[1:] == [
        "English",
        "French",
        "Norwegian",
        "Unknown",
    ]
    tab.select_option("[name=status]", "failing")
    assert names(tab) == [APPLE] and tab.inner_text(".failing") == "failing: it took too long to answer"


def test_after_back_the_table_and_the_download_match_the_controls(tab, written, tmp_path):
    (elsewhere := tmp_path / "elsewhere.html").write_text("<p>Elsewhere")
    tab.goto(written())
    tab.select_option("#feeds [name=group]", "edu")
    search(tab, "e")
    sort(tab, "lastEntry")
    tab.get_by_label(f"Tick {ZEBRA}").check()
    search(tab, "bare", "sites")
    tab.click(".jumps [href='#sites']")
    tab.goto(elsewhere.as_uri())
    for step in (tab.go_back, tab.go_back, tab.reload):
        step()
        assert (tab.input_value("#feeds [name=group]"), tab.input_value("#feeds [name=search]")) == ("edu", "e")
        assert names(tab) == downloaded(tab) == [ZEBRA, ECOLE] and tab.get_by_label(f"Tick {ZEBRA}").is_checked()
        assert tab.input_value("#sites [name=search]") == "bare" and names(tab, "sites") == ["bare.org"]


def test_ticks_can_be_listed_and_never_override_the_filter(tab, written):
    tab.goto(written())
    for title in (APPLE, ZEBRA):
        tab.get_by_label(f"Tick {title}").check()
    tab.select_option("#feeds [name=group]", "edu")
    assert names(tab) == downloaded(tab) == [ECOLE, ZEBRA]
    assert tab.inner_text(".ticks").startswith("2 ticked; 1 hidden by the filters")
    tab.check("[name=ticked]")
    assert names(tab) == downloaded(tab) == [ZEBRA]
    tab.click(".list-ticked")
    assert names(tab) == downloaded(tab) == [APPLE, ZEBRA] and tab.input_value("#feeds [name=group]") == ""
    tab.click(".untick")
    assert len(names(tab)) == 4 and tab.inner_text(".ticks") == "0 ticked"


def test_an_empty_result_says_so_and_can_be_reset(tab, written):
    tab.goto(written())
    for table in ("feeds", "sites"):
        message = tab.get_by_text(f"No {table} match")
        assert search(tab, "nothing-like-it", table) == [] and message.is_visible()
        assert tab.is_disabled(".download") == (table == "feeds")
        tab.click(f"#{table} .reset")
        assert len(names(tab, table)) == 4 and not message.is_visible()
    tab.goto(written([], []))
    assert tab.get_by_text("There are no feeds").is_visible()


def test_on_a_phone_name_status_and_date_are_in_view_and_ticks_are_large(tab, written):
    tab.goto(written())
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for cell in tab.locator("#feeds .rows :is(.name, .status, .date)").all():
        box = cell.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= PHONE["width"]
    target = tab.locator(".tick label").first
    assert min(target.bounding_box()[side] for side in ("width", "height")) >= 44
    target.tap(position={"x": 3, "y": 41})
    assert tab.inner_text(".ticks") == "1 ticked"


def test_it_is_usable_with_150_000_feeds_and_sites(tab, written):
    numbers = range(150_000)
    feeds = (
        Listing(str(n), f"http://s{n}.org/feed", f"Café {n * 7919 % 150_000}", last_entry=NOON - n) for n in numbers
    )
    address = written(feeds, (SiteSummary(f"s{n}.org", Verdict.NONE) for n in numbers))
    seconds = {}
    for name, step in {
        "open": lambda: tab.goto(address),
        "sort": lambda: sort(tab, "lastEntry"),
        "search": lambda: search(tab, "cafe"),
        "next": lambda: tab.click("#feeds .next"),
        "search sites": lambda: search(tab, "s149999.", "sites"),
    }.items():
        start = time.monotonic()
        step()
        seconds[name] = time.monotonic() - start
    assert max(seconds.values()) < 20, seconds  # generous, for a busy machine
    assert tab.inner_text("#feeds .position") == "Page 2 of 7,500" and names(tab, "sites") == ["s149999.org"]
    assert len(names(tab)) == 20
