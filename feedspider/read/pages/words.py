"""Words that tell where a link leads, in the web's main languages. A final * matches any ending."""

import re
from enum import IntEnum
from functools import lru_cache


class Lead(IntEnum):
    """What a word adds to a link's score."""

    DULL = -60
    NONE = 0
    SECTION = 25
    PEOPLE = 70
    NEWS = 140
    SUBSCRIBE = 200
    FEEDS = 300


WORDS = {
    Lead.FEEDS: """
        rss* feeds newsfeed* webfeed* syndicat* syndikat* sindicac* sindicaç* opml flux flöde* flode* syöt* ленты
        フィード 피드 订阅源 聚合 خلاصات
    """,
    Lead.SUBSCRIBE: """
        subscribe subscriptions follow connect connected informed alerts updates notifications feed blogroll podcast*
        abonn* suivre suivez suscr* síguenos siguenos sigue assine* iscriv* seguici volg prenumer* tilaa subskryp*
        odběr abone* подпис* 配信 購読 订阅 訂閱 구독 اشتراك berlangganan
    """,
    Lead.NEWS: """
        news* press presse* pressroom pressrum pressrelease* pressmed* media blog* weblog* releases announcements
        bulletin* stories
        magazine advisories aktuell* aktuelt nachrichten neuigkeiten meldungen actualit* actus communiqu* nouvelles
        noticia* notícia* prensa comunicad* actualidad novedades imprensa notizie stampa comunicati novità nieuws* pers
        actueel nyhe* uutis* ajankohtaista tiedotteet aktualno* wiadomości aktuality novinky tiskové hírek sajtó* știri
        stiri haber* duyuru* basın berita новост* новин* пресс* блог* νέα ανακοινώσεις ニュース 報道 新着 お知らせ 広報
        プレス ブログ 新闻 新聞 资讯 动态 公告 消息 博客 网志 網誌 部落格 뉴스 보도 소식 공지 블로그
        أخبار الأخبار اخبار חדשות
        समाचार ข่าว
    """,
    Lead.PEOPLE: """
        research lab labs laborat* department* dept faculty faculties school schools colleges institut* centers centres
        people staff team members group groups homepage personal journal* publications library libraries columns
        columnists events links sitemap forschung fakultät* mitarbeit* personen lehrstuhl* recherche équipe* equipe*
        département* investigaci* facultad* departament* pesquisa ricerca dipartiment* persone onderzoek forskning
        исследован* факультет* кафедр* сотрудник* 研究 学部 学院 院系 教員 师资 연구 학과
    """,
    Lead.SECTION: """
        about academics resources services community outreach opinion communications offices agencies über propos
        acerca sobre о 概要 关于
    """,
    Lead.DULL: """
        privacy terms legal cookie* accessibility disclaimer copyright careers jobs donate giving shop store apply
        feedback faq faqs directions parking datenschutz* impressum agb mentions privacidad privacidade tag tags author
    """,
}

# Names of a folder that holds a blog.
BLOG_FOLDERS = frozenset("blog blogs weblog journal blogue bitacora".split())

NEWS_FOLDERS = frozenset(
    """
    news newsroom press press-releases post posts articles updates announcements aktuelles nachrichten presse actualites
    noticias notizie nieuws nyheter
    """.split()
)

# Names of a folder with a page for each term.
TERM_FOLDERS = (
    r"tags?|tagged|labels?|keywords?|categor(?:y|ies|ie|ia|ias)|cat%c3%a9gories?|kategori(?:e|en|er)?|topics?|terms?"
    r"|taxonomy|series|authors?|autor(?:es)?|auteurs?|contributors?|schlagwort|etiquet(?:a|as|te|tes)|mots?-cles?"
)

# How a feed of comments is titled.
COMMENTS = (
    "comments|kommentare?|commentaires|comentarios|comentários|commenti|reacties|kommentarer|kommentit|komentarze"
    "|komentáře|yorumlar|комментарии|コメント|评论|댓글"
    "|comentaris|comentarii|komentar|komentár|komentāri|kommentaarid|hozzászólás|коментар|σχόλια|評論|迴響|留言|تعليقات"
    "|دیدگاه|תגובות|ความเห็น|bình luận|phản hồi"
)

_ROWS = [(word, lead) for lead, words in WORDS.items() for word in words.split()]
_WHOLE = {word: lead for word, lead in _ROWS if not word.endswith("*")}
_STEMS = {word[:-1]: lead for word, lead in _ROWS if word.endswith("*")}
_UNSPACED = [(word, lead) for word, lead in _ROWS if word[0] >= "\u0900"]  # scripts that put no space between words
_TOKEN = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=20_000)
def _lead_of_token(token: str) -> Lead:
    stems = (_STEMS[token[:end]] for end in range(3, 13) if token[:end] in _STEMS)
    return _WHOLE.get(token) or next(stems, Lead.NONE)


@lru_cache(maxsize=10_000)
def lead_of(text: str) -> Lead:
    """The best lead among the words of lower-case `text`. A sentence has none: it is a headline, not a label."""
    tokens = _TOKEN.findall(text)
    if len(tokens) > 6:
        return Lead.NONE
    leads = list(filter(None, map(_lead_of_token, tokens)))
    if not text.isascii() and len(text) < 25:
        leads += [lead for word, lead in _UNSPACED if word in text]
    return max(leads) if leads else Lead.NONE
