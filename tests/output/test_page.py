"""The HTML report, in a real browser."""

import shutil
from xml.etree import ElementTree

import pytest

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def tab():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser.new_context(offline=True, viewport={"width": 375, "height": 700}).new_page()


def test_the_page_works_offline_on_a_phone_by_keyboard_and_titles_stay_text(fs, catalogue, tab):
    fs("report --html r.html")
    events = []
    for name in ("dialog", "pageerror", "console"):
        tab.on(name, lambda event: events.append(str(event)))
    tab.goto((fs.folder / "r.html").as_uri())
    titles = tab.locator("#table tbody a")
    assert sorted(titles.all_text_contents()) == sorted(catalogue.values())
    assert tab.locator("img").count() == 0 and tab.locator("figure svg").count() == 3
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375

    tab.locator("th[data-column=title] button").press("Enter")
    tab.keyboard.press("Enter")
    assert titles.all_text_contents() == sorted(catalogue.values(), key=str.lower, reverse=True)
    tab.select_option("#groups", "edu")
    assert titles.all_text_contents() == ["Försvarsmakten; nyheter"]
    tab.select_option("#groups", "")
    tab.locator("#search").press_sequentially("ONERROR d.net")
    with tab.expect_download() as download:
        tab.locator("#download").press("Enter")
    (outline,) = ElementTree.parse(download.value.path()).iterfind(".//outline[@xmlUrl]")
    assert catalogue[outline.get("xmlUrl")] == outline.get("text") == titles.text_content()
    assert events == []
