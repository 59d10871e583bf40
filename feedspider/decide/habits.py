"""A site's habit with the ends of its paths, learnt from one redirect so that no other is needed."""

from msgspec.structs import replace

from feedspider.model.jobs import Page
from feedspider.model.sites import SiteState, Slash
from feedspider.read.pages.scoring import START
from feedspider.web.urls import split

_INDEX_FILES = ("index.html", "index.htm", "index.php")


def learnt(site: SiteState, url: str, target: str) -> SiteState:
    if target == url + "/":
        return replace(site, slash=Slash.ADDED)
    return replace(site, slash=Slash.DROPPED) if url == target + "/" else site


def as_usual(job: Page, site: SiteState) -> Page:
    if not site.slash or job.tries or job.route.via or job.worth >= START or "?" in job.url:
        return job
    path = split(job.url)[1]
    name = path.rpartition("/")[2]
    if site.slash is Slash.ADDED and name and "." not in name:
        return replace(job, url=job.url + "/", as_written=job.url)
    if site.slash is Slash.DROPPED and not name and path != "/":
        return replace(job, url=job.url[:-1], as_written=job.url)
    return job


def spellings(path: str) -> list[str]:
    """The paths that a page which has been read at this one will have too."""
    folder, _, name = path.rpartition("/")
    if "?" in path or ("." in name and name not in _INDEX_FILES):
        return [path]
    stem = folder if name in ("", *_INDEX_FILES) else path
    return list(dict.fromkeys(filter(None, (path, stem, stem + "/", stem + "/index.html"))))
