"""Tell a feed of readers' comments from a feed of posts."""

import re

from feedspider.model.entries import Entry, ParsedFeed
from feedspider.read.pages.words import COMMENTS

# How WordPress titles the comments of a post and of a site, by language. A * is the name of either.
_TITLES = {
    "ar": ("التعليقات على: *", "تعليقات لموقع *"),
    "bg mk sr": ("Коментари на: *", "Коментари по *", "Коментари за *"),
    "bs hr": ("Komentari na: *", "Komentari za *"),
    "ca": ("Comentaris a: *", "Comentaris per *"),
    "cs sk": ("Komentáře k *", "Komentáre k *"),
    "da no sv": ("Kommentarer til *", "Kommentarer till *", "Kommentarer för *"),
    "de": ("Kommentare zu: *", "Kommentare für *"),
    "el": ("Σχόλια στο *", "Σχόλια για *"),
    "en": ("Comments on: *", "Comments for *"),
    "es gl": ("Comentarios en: *", "Comentarios para *"),
    "et": ("Kommentaarid * kohta",),
    "fa": ("دیدگاه\u200cها برای *",),
    "fi": ("Artikkelin * kommentit", "Sivuston * kommentit"),
    "fr": ("Commentaires sur : *", "Commentaires pour *"),
    "he": ("תגובות לפוסט: *",),
    "hu": ("Hozzászólás: *", "Hozzászólások: *"),
    "id ms": ("Komentar di: *", "Komentar untuk *", "Komen bagi *"),
    "it": ("Commenti a: *", "Commenti per *"),
    "ja": ("*へのコメント",),
    "ko": ("댓글 : *", "*를 위한 댓글"),
    "lv": ("Komentāri iekš: *", "Komentāri par *"),
    "nl": ("Reacties op: *", "Reacties voor *"),
    "pl": ("Komentarze do *",),
    "pt": ("Comentários em: *", "Comentários sobre: *", "Comentários para *"),
    "ro": ("Comentarii la: *", "Comentarii pentru *"),
    "ru": ("Комментарии: *", "Комментарии на сайте *", "Комментарии к: *"),
    "sl": ("Komentarji na *",),
    "th": ("ความเห็นบน: *", "ความเห็นสำหรับ *"),
    "tr": ("* yazısına yapılan yorumlar", "* için yorumlar"),
    "uk": ("Коментарі до *",),
    "vi": ("Các phản hồi luận về: *", "Phản hồi cho *", "Bình luận về: *", "Bình luận cho *"),
    "zh": ("《*》的评论", "“*”的评论", "「*」的迴響", "〈*〉的留言", "「*」的留言", "對於 * 的回應"),
}


def _pattern(title: str) -> str:
    """A colon may come before the name, in a language whose row has none."""
    return re.escape(title).replace(r"\ \*", r":?\ \*").replace(r"\*", ".*")


_TITLE = re.compile("|".join(_pattern(title) for titles in _TITLES.values() for title in titles), re.I)
# Translations change, but keep this form: the word, a short preposition and a colon.
_TITLE_FORM = re.compile(rf"(?:{COMMENTS}) \w{{1,5}} ?:", re.I)
_ADDRESS = re.compile(
    r"/comments/(?:feed|default|rss|atom)|feed=comments|/comments?\.(?:xml|rss|atom)|/feeds?/comments"
)
_ENTRY_LINK = re.compile(r"showComment=|/comment-page-\d|#(?:comment|c)-?\d")
_ENTRY_TITLE = re.compile(r"Comment on .* by |(?:By|Re|Von|Par|Por|Door|Di|Av|Af|Автор) ?: ")


def is_comments(feed: ParsedFeed, url: str) -> bool:
    if _ADDRESS.search(url.lower()) or _TITLE.fullmatch(feed.title) or _TITLE_FORM.match(feed.title):
        return True
    return 2 * sum(map(_is_comment, feed.entries)) > len(feed.entries)


def _is_comment(entry: Entry) -> bool:
    return bool(_ENTRY_LINK.search(entry.url + entry.id) or _ENTRY_TITLE.match(entry.title))
