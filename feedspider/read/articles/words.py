"""What pages call their parts."""

import re


def _any_of(words: str) -> str:
    return "|".join(word.replace("_", "[ _-]?") for word in words.split())


def _class_names(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{_any_of(words)})(?![a-z])")


MENU_CLASS = _class_names(
    r"\w*menu nav navbar navigation subnav sidenav topnav breadcrumbs? footer dropdown pagination pager toc social "
    "share sharing cookies? blogroll"
)
ASIDE_CLASS = _class_names(r"sidebar aside related\w* recommended popular trending most_read comments")
# A class that tells what stands beside the element, or what its post is about.
REMARK_CLASS = re.compile(r"(?<!\S)(?:\S*[-_])?(?:has|with|no|and|tag|category)[-_]\S+")
STATE_CLASS = re.compile(r"\d|odd|even|first|last|active|current|sticky|clearfix")
TITLE_CLASS = re.compile("title|headline|heading|subject", re.I)
DATE_CLASS = re.compile("(?<!up)date|time|publish|posted|created", re.I)
CHANGED_CLASS = re.compile("modified|updated", re.I)

# Pages about many articles, and the site's machinery.
NO_ARTICLE_PATH = re.compile(
    r"/(?:tags?|categor(?:y|ies|ia|ias|ie)|kategorie|authors?|autor|label|profile|users?)/[^/]*/?$"
    r"|/page/\d+/?$|/(?:19|20)\d\d(?:/\d\d?){0,2}/?(?:index\.html)?$|/(?:log|sign)-?(?:in|up)\b"
    r"|\.(?:jpe?g|png|gif|webp|svg|css|js|rss|atom|xml)$",
    re.I,
)
ARTICLE_FOLDER = re.compile(r"/(?:posts?|blog|articles?|news|stor(?:y|ies)|(?:press-)?releases?)/[^/?]", re.I)
READ_MORE = re.compile(
    _any_of(
        "read_more read_the read_full read_on continue_reading learn_more full_story view_more more$ details$ "
        "permalink weiterlesen mehr_lesen mehr_erfahren lire_la_suite en_savoir_plus leer_m[aá]s seguir_leyendo "
        "leia_mais ler_mais leggi_tutto continua_a_leggere lees_meer lees_verder läs_mer czytaj_więcej читать_далее "
        "подробнее 阅读全文 阅读更多 查看详情 続きを読む 더보기"
    ),
    re.I,
)
OLDER = re.compile(
    r"\W*(?:"
    + _any_of(
        r"older(?:_\w+)? next(?:_page)? ältere_\w+ nächste_seite page_suivante suivant siguiente "
        r"entradas_antiguas próxima successiva volgende следующая 下一页 下一頁 次へ 다음"
    )
    + r")\W*",
    re.I,
)
NEWS = re.compile(
    r"(?<![^\W\d_])(?:"
    + _any_of(
        r"news\w* press presse\w* press_releases? blogs? weblog posts articles stories announcements updates latest "
        r"archives? archiv essays notes writings? aktuell\w* nachrichten neuigkeiten meldungen actualit\w+ nouvelles "
        r"communiqu\w+ not[ií]cias prensa imprensa novedades comunicad\w+ notizie comunicati nieuws nyheter nyheder "
        r"uutiset aktualno\w+ aktuality h[ií]rek haberler berita notices? новости новини νέα أخبار חדשות"
    )
    + r")(?![^\W\d_])|新闻|新聞|公告|资讯|博客|ニュース|お知らせ|ブログ|뉴스|공지|보도",
    re.I,
)
PRICE = re.compile(
    r"[$€£¥₹] ?\d[\d,]*[.,]\d\d(?!\d| ?[mb])|\d[.,]\d\d ?(?:€|zł|kr|EUR|USD|CHF)|add to (?:cart|bag)", re.I
)
