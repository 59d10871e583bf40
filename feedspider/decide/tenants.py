"""Crawling a host that seeds share, each in a folder of its own."""

from msgspec.structs import replace

from feedspider.model.answers import Answer, Failed, Redirect
from feedspider.model.failures import Failure
from feedspider.model.jobs import Page
from feedspider.model.outcomes import Outcome
from feedspider.model.sites import SiteState, Tenant
from feedspider.read.pages.scoring import START
from feedspider.web.places import place_of
from feedspider.web.tenants import WHOLE_HOST, folder_of, path_of

_PAGES_OF_A_FURTHER_TENANT = 10


def page_cap(site: SiteState, max_pages: int) -> int:
    return max_pages + min(max_pages, _PAGES_OF_A_FURTHER_TENANT) * max(site.tenants - 1, 0)


def part_of(url: str, site: SiteState, is_start: bool) -> str:
    """Within a part, a feed needs meeting only once. Each tenant must be seen to offer it."""
    if is_start and site.tenants:
        return folder_of(url)
    return path_of(url).split("/")[1] if site.tenants > 1 else ""


def folder_begun_by(job: Page, site: SiteState) -> str:
    """Empty unless the page may be where a tenant's seed starts."""
    if not site.tenants or (folder := folder_of(job.url)) == WHOLE_HOST:
        return ""
    return folder if job.worth >= START or path_of(job.url) == folder else ""


def leaves(job: Page, folder: str, target: str) -> bool:
    return place_of(target).site != place_of(job.url).site or not path_of(target).startswith(folder)


def after_start_page(job: Page, folder: str, got: Answer, outcome: Outcome, site: SiteState) -> Outcome:
    """Its fate is the tenant's, and says nothing of where the host has moved. `site` is as it was before."""
    if not isinstance(got, Redirect) or not leaves(job, folder, got.target):
        return replace(outcome, tenant=(folder, Tenant(failure=got.failure if isinstance(got, Failed) else None)))
    if job.worth < START:
        return outcome
    is_within = place_of(got.target).site == place_of(job.url).site
    has_closed = is_within and site.tenants > 1 and folder_of(got.target) == WHOLE_HOST
    return replace(
        outcome,
        site=outcome.site and replace(outcome.site, moved_to=site.moved_to),
        tenant=(folder, Tenant(failure=Failure.MISSING) if has_closed else Tenant(moved_to=got.target)),
        seed_moves_to="" if has_closed else got.target,
    )
