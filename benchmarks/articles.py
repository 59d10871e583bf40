"""Reading the lists of articles on real pages, and telling a site's newsroom from its other pages."""

import csv
import json
import random
import re
import tarfile
import time
from collections import Counter, defaultdict
from datetime import UTC, date, datetime
from statistics import mean
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from feedspider.model.replies import Reply
from feedspider.read.articles.page import Articles, read_articles
from feedspider.read.articles.tree import parsed, text_in

ARTICLE_PATH = re.compile(r"/20\d\d/\d\d/.|(?:[^\W_]+[-_]){3}[^\W_]+[^/]*/?$")
NEWS_NAME = re.compile(
    r"news|blog|posts|archiv|articles|notes|podcast|press|noticias|actualit|aktuell|^/?[a-z]{2}/?$", re.I
)


def rows_of(folder):
    with (folder / "index.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def reply_of(folder, row):
    return Reply(row["url"], 200, body=(folder / row["file"]).read_bytes())


def entries_of(result):
    return result.feed.entries if isinstance(result, Articles) else []


def newsroom_of(result):
    return result.newsroom if isinstance(result, Articles) else 0


def key(url):
    """The same for every way of writing one page's address."""
    parts = urlsplit(url.strip())
    query = sorted(pair for pair in parse_qsl(parts.query) if not re.match(r"utm_|source$|ref$", pair[0]))
    path = re.sub("/+", "/", unquote(parts.path)).removesuffix("index.html").rstrip("/")
    return (parts.hostname or "").removeprefix("www."), path, tuple(query)


def compared(entries, truth):
    """F1 of the addresses, and a count of the verdicts on the known dates."""
    wanted = {key(each["url"]): each.get("date") for each in truth["entries"]}
    ours = {key(entry.url): entry.issued for entry in entries}
    found = ours.keys() - (set(map(key, truth["optional"])) - wanted.keys())
    hits = found & wanted.keys()
    verdicts = Counter(_verdict(ours[url], wanted[url]) for url in hits if wanted[url])
    return 2 * len(hits) / (len(found) + len(wanted)), verdicts


def _verdict(moment, known):
    if not moment:
        return "missing"
    days = (datetime.fromtimestamp(moment, UTC).date() - date.fromisoformat(known[:10])).days
    return "right" if abs(days) <= 1 else "wrong"


def article_rows(folder):
    """Pages whose address has a date or a slug of four words, in a fixed random order."""
    rows = [row for row in rows_of(folder) if ARTICLE_PATH.search(urlsplit(row["url"]).path)]
    random.Random(1).shuffle(rows)
    return rows


def site_pages(folder, start):
    """The start page, and up to five that it links to by a name for news or a language."""
    host = urlsplit(start).hostname
    with tarfile.open(next(folder.glob(f"{host}.tar*"))) as tar:
        files = {"/" + member.name: tar.extractfile(member).read() for member in tar}

    def get(url):
        path = unquote(urlsplit(url).path)
        for ending in ("", "index.html", ".html", "/index.html"):
            if (path + ending).endswith(".html") and path + ending in files:
                return Reply(url + "/" * ending.startswith("/"), 200, body=files[path + ending])
        return None

    home = get(start) or Reply(start)
    links = [(each.get("href", ""), text_in(each)) for each in parsed(home).iter("a")]
    named = (urljoin(start, href) for href, text in links if NEWS_NAME.search(href) or NEWS_NAME.search(text[:20]))
    urls = sorted({url for url in named if urlsplit(url).hostname == host} - {start}, key=lambda url: (len(url), url))
    return [home, *list(filter(None, map(get, urls)))[:5]]


def _plain(url):
    return re.sub(r"(?:/index\.html|\.html|/)$", "", unquote(urlsplit(url).path))


def latest_by_site(folder):
    latest = defaultdict(list)
    for row in rows_of(folder):
        if row["latest"]:
            latest[row["site"]].append(set(map(_plain, row["latest"].split("|"))))
    return latest


def follows(result, feeds):
    ours = {_plain(entry.url) for entry in entries_of(result)[:10]}
    return any(len(ours & latest) >= 3 for latest in feeds)


def _timed(replies):
    read_articles(replies[0])  # loads the tables
    start = time.process_time()
    results = [read_articles(reply) for reply in replies]
    return results, (time.process_time() - start) / len(replies) * 1000


def _listings(folder):
    rows = rows_of(folder)
    results, milliseconds = _timed([reply_of(folder, row) for row in rows])
    truths = [json.loads((folder / row["file"]).with_suffix(".json").read_text("utf-8")) for row in rows]
    scores, verdicts = zip(*map(compared, map(entries_of, results), truths), strict=True)
    dates, offered = sum(verdicts, Counter()), sum(newsroom_of(result) > 0 for result in results)
    yield f"{len(rows)} listings: F1 {mean(scores):.3f}, {offered} offered as a newsroom, {milliseconds:.1f} ms a page"
    yield f"their known dates: {dates['right']} right, {dates['wrong']} wrong, {dates['missing']} missing"


def _articles(folder):
    results, milliseconds = _timed([reply_of(folder, row) for row in article_rows(folder)[:100]])
    offered = sum(newsroom_of(result) > 0 for result in results)
    yield f"{len(results)} articles: {offered} offered as a newsroom, {milliseconds:.1f} ms a page"


def _sites(folder):
    latest, followed = latest_by_site(folder), 0
    for start, feeds in latest.items():
        best = max(map(read_articles, site_pages(folder, start)), key=newsroom_of)
        followed += newsroom_of(best) > 0 and follows(best, feeds)
    yield f"{len(latest)} sites: the best page of {followed} lists three of a feed's five latest entries"


def run(lab):
    yield from _listings(lab / "corpus" / "listings")
    yield from _articles(lab / "corpus" / "pages")
    yield from _sites(lab / "corpus" / "sites")
