import time
from datetime import UTC, datetime

import pytest

from feedspider.model.failures import Failure
from feedspider.model.replies import Reply
from feedspider.read.articles.page import needs_javascript, read_articles
from feedspider.read.articles.tree import MAX_BYTES, MAX_TAGS

SITE = "https://town.example"
TEASER = "The council met on Tuesday and agreed on a plan that will change the town for years."
CARD = '<article><h2><a href="{url}">{title}</a></h2><span>{date}</span><p>{teaser}</p></article>'
DATES = ("March 9, 2024", "March 5, 2024", "March 1, 2024")
MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in "About Contact Services Jobs Parks Roads".split())


def title(number):
    return f"The council opens bridge number {number} to the public"


def cards(template=CARD, dates=DATES, folder="item"):
    return "".join(
        template.format(url=f"/{folder}/{number}", title=title(number), date=date, teaser=TEASER)
        for number, date in enumerate(dates)
    )


def reply(body, path="/news/", language="en"):
    page = f'<html lang="{language}"><title>Town</title><body><nav><ul>{MENU}</ul></nav>{body}</body></html>'
    return Reply(SITE + path, 200, body=page.encode())


def read(body, **more):
    return read_articles(reply(body, **more))


def days(result):
    return [each.issued and f"{datetime.fromtimestamp(each.issued, UTC):%Y-%m-%d}" for each in result.feed.entries]


def test_a_list_becomes_a_feed():
    result = read(cards() + '<a href="?page=2">Older posts »</a>')
    feed, first = result.feed, result.feed.entries[0]
    assert (feed.format, feed.title, feed.language, feed.home) == ("page", "Town", "en", f"{SITE}/news/")
    assert feed.older_page == f"{SITE}/news/?page=2"
    assert (first.url, first.title, first.teaser_html) == (f"{SITE}/item/0", title(0), TEASER)
    assert result.newsroom > 0


@pytest.mark.parametrize(
    "template",
    [
        CARD,
        '<a href="{url}"><span>{date}</span><h3>{title}</h3><p>{teaser}</p></a>',
        '<div><a href="{url}"></a><h3>{title}</h3>{date}</div>',
        '<div><h3>{title}</h3><i>{date}</i><a href="{url}">Read more</a></div>',
        '<dt>{date}</dt><dd><a href="{url}">{title}</a></dd>',
        '<h3><a href="{url}">{title}</a></h3><div>{date}</div><p>{teaser}</p>',
        '<div>{date}</div><h3><a href="{url}">{title}</a></h3><p>{teaser}</p>',
        '<a href="{url}">{title}</a> {date}<br>',
        '{date} <a href="{url}">{title}</a><br>',
    ],
)
def test_each_layout_gives_titles_with_their_own_dates(template):
    result = read(f"<div>{cards(template)}</div>")
    assert [entry.title for entry in result.feed.entries] == [title(0), title(1), title(2)]
    assert days(result) == ["2024-03-09", "2024-03-05", "2024-03-01"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "9. März 2024"),
        ("en", "9 de marzo de 2024"),
        ("ru", "9 марта 2024"),
        ("fi", "9. maaliskuuta 2024"),
        ("ja", "2024年3月9日"),
        ("de", "9.3.2024"),
        ("en-US", "3/9/2024"),
        ("en-GB", "9/3/2024"),
        ("en", '<time datetime="2024-03-09T10:00:00+01:00">today</time>'),
    ],
)
def test_dates_in_many_languages(language, text):
    assert days(read(cards(dates=[text] * 3), language=language))[0] == "2024-03-09"


def test_one_date_settles_the_order_of_day_and_month_for_the_list():
    assert days(read(cards(dates=["25/03/2024", "04/03/2024"]), language="en-US")) == ["2024-03-25", "2024-03-04"]


@pytest.mark.parametrize("text", ["03/04/2024", "3 hours ago", "March 2024", "1.2.10"])
def test_an_uncertain_date_is_not_given(text):
    assert days(read(cards(dates=[text] * 3))) == [0, 0, 0]


def test_the_address_gives_the_date_at_last():
    assert days(read(cards(dates=[""] * 3, folder="2024/03/09")))[0] == "2024-03-09"


def test_a_list_that_starts_with_the_oldest_is_reversed():
    assert days(read(cards(dates=DATES[::-1])))[0] == "2024-03-09"


def test_a_teaser_is_escaped():
    assert "&lt;b&gt;" in read(cards(CARD.replace("{teaser}", "&lt;b&gt; {teaser}"))).feed.entries[0].teaser_html


def test_a_lead_article_with_its_own_layout_is_kept():
    lead = f'<section><h1><a href="/item/lead">{title(9)}</a></h1>March 10, 2024</section>'
    assert len(read(f"{lead}<div>{cards()}</div>").feed.entries) == 4


def test_two_spellings_of_an_address_in_one_list_become_one():
    result = read(cards().replace("/item/1", "/index.php/item/1"))
    assert result.feed.entries[1].url == f"{SITE}/item/1"


@pytest.mark.parametrize(
    "body",
    [
        "",
        f"<ul>{MENU}</ul>",
        f"<footer>{cards()}</footer>",
        f'<div class="mega-menu">{cards(dates=[""] * 20)}</div>',
    ],
)
def test_menus_are_no_list(body):
    assert read(body) is Failure.NOT_FEED


@pytest.mark.parametrize("body", [b"", b"\x00\xff\xfe", b"<!-- -->", b"plain", b"<a href='http://['>x</a>"])
def test_what_is_no_page_has_no_list(body):
    assert read_articles(Reply(SITE + "/", body=body)) is Failure.NOT_FEED
    assert not needs_javascript(Reply(SITE + "/", body=body))


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/news/the-council-opens-a-bridge", f"<p>{TEASER * 9}</p><div>{cards()}</div>"),
        ("/", f"<aside>{cards()}</aside>"),
        ("/threads/which-bridge-is-the-best/", cards(dates=DATES * 4)),
        ("/staff/", cards(dates=["Engineer"] * 9)),
        ("/docs/", cards(dates=[""] * 9)),
        ("/latest/", cards(dates=["$19.99"] * 9)),
    ],
)
def test_other_lists_are_no_newsroom(path, body):
    assert read(body, path=path).newsroom == 0


def test_the_news_page_beats_the_start_page_and_a_tag():
    assert read(cards()).newsroom > read(cards(), path="/").newsroom > read(cards(), path="/tag/roads/").newsroom


@pytest.mark.parametrize("body", ["x" * MAX_BYTES, "<b>" * MAX_TAGS], ids=["bytes", "tags"])
def test_a_page_past_the_limits_is_refused(body):
    assert read(body) is Failure.TOO_LARGE


@pytest.mark.parametrize(
    ("opening", "item", "count"),
    [
        ("", '<a href="/a/{0}">The story with the number {0}</a>', 50_000),
        ("", '<div><a href="/a/{0}">The story with the number {0}</a>', 30_000),
        ("<div>" * 240, '<h2><a href="/a/{0}">The story of 2020 with the number {0}</a></h2>', 20_000),
    ],
    ids=["wide", "deep", "both"],
)
def test_a_huge_page_is_read_in_time(opening, item, count):
    start = time.process_time()
    read(opening + "".join(map(item.format, range(count))))
    assert time.process_time() - start < 5


def test_an_empty_application_needs_javascript():
    assert needs_javascript(reply('<div id="root"></div>'))
    assert needs_javascript(reply('<script src="app.js"></script>'))
    assert not needs_javascript(reply(cards() + "<script></script>"))
