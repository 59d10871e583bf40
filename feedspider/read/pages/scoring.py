"""How likely a page is to lead to feeds, and which pages are traps."""

import re
from functools import lru_cache
from urllib.parse import unquote

from feedspider.read.pages.words import TERM_FOLDERS, Lead, lead_of
from feedspider.web.tenants import is_language

START = 1000  # a seed's own address
LISTING = 700
HOME = 600
EDITION = 380  # the front page of a language
BASE = 250
ARTICLE = 180
DULL = 100  # a later page of a list, or the page of a tag or a month
SPARE = 1  # a candidate that only a thorough run wants

_MEDIA = frozenset(
    """
    jpg jpeg png gif webp avif svg ico bmp tif tiff eps psd mp3 mp4 m4a m4v mov avi wmv wav ogg webm flv swf mpg pdf
    doc docx xls xlsx ppt pptx odt ods odp rtf txt csv tsv ps epub zip gz tgz bz2 xz tar rar 7z exe dmg msi apk iso
    bin jar css js woff woff2 ttf ics vcf vcs kml kmz bib ris
    """.split()
)
_TRAP_PAGE = re.compile(
    r"/(?:(?:wp-)?(?:log_?-?(?:in|out|on)|sign_?-?(?:in|up|out)|register|admin)|cart|checkout|my-?account|cdn-cgi"
    r"|print|share|sharer|trackback|search|attachment|comment-page-\d+)(?:[/.]|$)"
)
_CALENDAR = re.compile(r"(?:[ck]alend|agenda|event)[^/]*/(?:[^/]+/){0,3}(?:\d+(?:-\d+)*|day|week|month)(?:/|$)")
_REPEATING = re.compile(r"/([^/]+)/\1/\1(?:/|$)|/([^/]+/[^/]+)/\2(?:/|$)")
_TRAP_QUERY = re.compile(
    r"(?:^|&)(?:replytocom|share|like_comment|showcomment|sort\w*|order\w*|dir|filter[^=]*|facet[^=]*|f(?:\[|%5b)[^=]*|fq"
    r"|q|s|query|search|day|week|month|year|date|tribe-bar-date|ical|print|add-to-cart|redirect\w*|return\w*|destination"
    r"|oldid|diff)=|(?:^|&)(?:action=(?:edit|history|login)|m=[01]$)"
)
_DULL = re.compile(
    rf"/(?:{TERM_FOLDERS})(?:[/:]|\.html|$)|/_print|/(?:page|seite|pagina)[/_-]?\d+(?:/|\.\w+$|$)"
    r"|(?:[?&]|%3f)(?:pag\w*|pg|start|offset)=\d|/(?:19|20)\d\d(?:/\d\d){0,2}/?(?:index\.html)?$"
)
_LANGUAGE_QUERY = re.compile(r"(?:lang|language|hl|locale)=[a-z_-]+")
_ONE_DIGIT = bytes.maketrans(b"123456789", b"000000000")
_ARTICLE = re.compile(
    r"/(?:(?:19|20)\d\d[/-]|[^/\d]*+\d{5})|/(?:posts?|articles?|news|blog|notes)/[^/]*(?:[%\d]|[-_][^/]*[-_])[^/]*/?$"
)


def is_media(path: str) -> bool:
    return path.partition("?")[0].rpartition(".")[2].lower() in _MEDIA


def _is_calendar(folder: str) -> bool:
    return ("alend" in folder or "event" in folder or "agenda" in folder) and _CALENDAR.search(folder) is not None


def _repeats(folder: str) -> bool:
    segments = folder.split("/")
    return len(set(segments)) < len(segments) - 1 and _REPEATING.search(folder) is not None


def is_trap(path: str) -> bool:
    folder, _, query = path.lower().partition("?")
    if query and (query.count("&") > 2 or _TRAP_QUERY.search(query)):
        return True
    depth = folder.count("/")
    if depth >= 10 or (depth >= 3 and _repeats(folder)):
        return True
    return _TRAP_PAGE.search(folder) is not None or _is_calendar(folder)


@lru_cache(maxsize=5000)
def _folder_points(folder: str) -> int:
    """What lies inside a newsroom or a laboratory is worth a little more than the rest."""
    segments = folder.split("/")
    inside = max(map(lead_of, segments))
    return BASE - 8 * len(segments) + (min(inside, Lead.PEOPLE) // 3 if inside > 0 else 0)


def crowding(crowd: int) -> int:
    """What the n-th link of a page into one folder loses. A hundred must not crowd out the rest of the site."""
    return min(3 * crowd, 60)


def best_without_a_lead(folder: str, crowd: int) -> int:
    return BASE - 8 * (folder.count("/") + 1) - (crowding(crowd) if folder else 0)


def score(path: str, label: str) -> int:
    """`label` is the link's text, in lower case."""
    if _DULL.search(path := path.lower()):
        return DULL
    path, _, query = path.partition("?")
    folder, _, name = (unquote(path) if "%" in path else path).rstrip("/").rpartition("/")
    if folder and name.startswith(("index.", "default.")):
        folder, _, name = folder.rpartition("/")
    if _is_an_edition(folder, name, query):
        return EDITION - 8 * folder.count("/")
    by_label, points = lead_of(label), -20 if query else 0
    if name.count("-") + name.count("_") > 3 or _ARTICLE.search(path):
        return points + _article_points(path, label, by_label)
    by_name = Lead.PEOPLE if name[:1] == "~" else _lead_of_name(name)  # someone's home page
    return points + _folder_points(folder) + (max(by_label, by_name) or min(by_label, by_name))


def _is_an_edition(folder: str, name: str, query: str) -> bool:
    if query:
        return not folder and _LANGUAGE_QUERY.fullmatch(query) is not None
    return folder.count("/") < 2 and is_language(name.removesuffix(".html"))


def _article_points(path: str, label: str, by_label: Lead) -> int:
    """A headline may have any word in it, so only a short label counts."""
    bonus = by_label if by_label >= Lead.NEWS and label.count(" ") < 3 else 0
    return ARTICLE - 8 * path.count("/") + bonus


def _lead_of_name(name: str) -> Lead:
    """Numbers say nothing, and with one digit for all, names that differ only by number are looked up once."""
    return lead_of(name.encode().translate(_ONE_DIGIT).decode())
