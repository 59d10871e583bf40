"""How likely a page is to lead to feeds, and which pages are traps."""

import re
from urllib.parse import unquote

from feedspider.discovery.words import Lead, lead_of

START = 1000  # a seed's own address; lease.lua knows this number
LISTING = 700
HOME = 600
BASE = 250

_MEDIA = frozenset(
    """
    jpg jpeg png gif webp avif svg ico bmp tif tiff eps psd mp3 mp4 m4a m4v mov avi wmv wav ogg webm flv swf mpg pdf
    doc docx xls xlsx ppt pptx odt ods odp rtf txt csv tsv ps epub zip gz tgz bz2 xz tar rar 7z exe dmg msi apk iso
    bin jar css js woff woff2 ttf ics vcf vcs kml kmz bib ris
    """.split()
)
_TRAP_PATH = re.compile(
    r"/(?:(?:wp-)?(?:log_?-?(?:in|out|on)|sign_?-?(?:in|up|out)|register|admin)|cart|checkout|my-?account|cdn-cgi"
    r"|print|share|sharer|trackback|search|attachment|comment-page-\d+)(?:[/.]|$)"
    r"|(?:calendar|kalender|calendrier|calendario|agenda|events?)[^/]*/(?:[^/]+/){0,3}(?:\d+(?:-\d+)*|day|week|month)(?:/|$)"
    r"|/([^/]+)/\1/\1(?:/|$)|/([^/]+/[^/]+)/\2(?:/|$)"
)
_TRAP_QUERY = re.compile(
    r"(?:^|&)(?:replytocom|share|like_comment|showcomment|sort\w*|order\w*|dir|filter[^=]*|facet[^=]*|f(?:\[|%5b)[^=]*|fq"
    r"|q|s|query|search|day|week|month|year|date|tribe-bar-date|ical|print|add-to-cart|redirect\w*|return\w*|destination"
    r"|oldid|diff)=|(?:^|&)(?:action=(?:edit|history|login)|m=[01]$)"
)
_ARTICLE = re.compile(r"/(?:19|20)\d\d/|\d{5}|(?:[-_][^-_/]+){4}|/page/\d")


def is_media(path: str) -> bool:
    return path.partition("?")[0].rpartition(".")[2].lower() in _MEDIA


def is_trap(path: str) -> bool:
    folder, _, query = path.lower().partition("?")
    if query and (query.count("&") > 2 or _TRAP_QUERY.search(query)):
        return True
    return folder.count("/") > 9 or _TRAP_PATH.search(folder) is not None


def score(path: str, label: str) -> int:
    """`label` is the link's text, in lower case."""
    folder, _, query = path.lower().partition("?")
    segments = (unquote(folder) if "%" in folder else folder).strip("/").split("/")
    if len(segments) > 1 and segments[-1].startswith(("index.", "default.")):
        segments.pop()
    points = BASE - 8 * len(segments) - (20 if query else 0)
    by_label = lead_of(label)
    if _ARTICLE.search(folder):
        return points - 70 + (by_label if by_label >= Lead.NEWS and label.count(" ") < 3 else 0)
    leads = [lead for lead in (by_label, lead_of(segments[-1])) if lead]
    if segments[-1].startswith("~"):  # someone's home page
        leads.append(Lead.PEOPLE)
    # What lies inside a newsroom or a laboratory is worth a little more than the rest.
    inside = max(map(lead_of, segments[:-1]), default=Lead.NONE)
    return points + max(leads, default=0) + (min(inside, Lead.PEOPLE) // 3 if inside > 0 else inside)
