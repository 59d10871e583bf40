import time

import pytest

from feedspider.read.feeds.labels import has_titles, kind_of
from feedspider.read.feeds.language import language_of
from feedspider.read.feeds.parse import parse_feed

URL = "https://a.org/feed"
ITEM = "<item><title>One</title><link>/1</link></item>"
SWEDISH = "Regeringen presenterar i dag en ny budget för skolan och vården"


def parse(text):
    return parse_feed(text.encode(), URL)


def rss(items="", title="T"):
    return f'<rss version="2.0"><channel><title>{title}</title>{items}</channel></rss>'


@pytest.mark.parametrize(
    ("text", "url", "kind"),
    [
        (rss(ITEM, "Commentaries"), URL, "posts"),
        (rss(ITEM, "Comments for A"), URL, "comments"),
        (rss(ITEM), "https://a.org/comments/feed/", "comments"),
        (rss('<item><enclosure url="/1.mp3" type="audio/mpeg"/></item>'), URL, "podcast"),
        (rss("<item><pubDate>Mon, 01 Jan 2091 00:00:00 GMT</pubDate></item>"), URL, "events"),
    ],
)
def test_kinds(text, url, kind):
    assert kind_of(parse(text), url, time.time()) == kind


def test_meaningful_titles():
    def titled(*titles):
        return has_titles(parse(rss("".join(f"<item><title>{title}</title></item>" for title in titles))))

    assert titled("One", "Two", "三月")
    assert not titled("", "", "One")
    assert not titled("2027-01-01", "2027-01-02")
    assert not titled("Update", "Update", "Update")


@pytest.mark.parametrize(
    "title",
    [
        "Comentários em: Olá",
        "Comentários sobre: Olá",
        "Commentaires sur\xa0: Salut",
        "Commenti a: Ciao",
        "Kommentarer till Hej",
        "Komentarze do: Witaj",
        "Комментарии: Привет",
        "Artikkelin Moikka kommentit",
        "Merhaba yazısına yapılan yorumlar",
        "こんにちは へのコメント",
        "《你好》的评论",
        "Kommentare zum: Hallo",
    ],
)
def test_a_post_s_comments_in_other_languages(title):
    assert kind_of(parse(rss(ITEM, title)), "https://a.org/ola/feed/index.html", time.time()) == "comments"


@pytest.mark.parametrize(
    "title",
    [
        "Comments on the law",
        "Comentários sobre cinema",
        "Kommentare und Analysen",
        "Kommentar: Politik",
        "经济评论",
        "时事的评论",
    ],
)
def test_commentary_is_not_comments(title):
    assert kind_of(parse(rss(ITEM, title)), URL, time.time()) == "posts"


@pytest.mark.parametrize(
    ("declared", "titles", "language"),
    [
        ("", [], ""),
        ("", [SWEDISH], "sv"),
        ("und", [SWEDISH], "sv"),
        ("DE-at", [SWEDISH], "de"),
        ("EN-us", [SWEDISH], "sv"),
        ("en-us", ["今天的新闻和我们的生活", "北京大学举行开学典礼"], "zh"),
        ("en-us", ["週末讀書筆記", "Python 3 安裝教學", "台北捷運新路線"], "zh"),
        ("en", ["今日は図書館で本を読みました"], "ja"),
        ("EN-us", [], "en"),
        ("en", ["Paris", "Los Angeles", "Rio de Janeiro"], "en"),
        ("en", ["v1.2.0", "v1.1.0", "v1.0.3"], "en"),
        ("en", ["Council approves budget", "Road closed after storm", "Bienvenue à Montréal"], "en"),
        ("en", ["What the word 你好 means, and how to say it"], "en"),
    ],
)
def test_only_a_declared_english_gives_way_to_the_text(declared, titles, language):
    items = "".join(f"<item><title>{title}</title></item>" for title in titles)
    assert language_of(parse(rss(f"<language>{declared}</language>{items}"))) == language


def test_summaries_tell_the_language_when_titles_are_too_short():
    assert language_of(parse(rss(f"<item><title>1</title><description>{SWEDISH}</description></item>"))) == "sv"
