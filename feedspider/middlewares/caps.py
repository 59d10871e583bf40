"""Enforces the per-site and per-domain page caps.

The counts live in Redis and come with the lease. A domain lies within one lane, and a lane has one job out at a time
among all workers, so no count can change between this check and the charge, which is stored with the acknowledgement.
"""

from feedspider.engine.messages import LeasedRequest, LeasedResponse
from feedspider.engine.run import Component
from feedspider.web.replies import Failure
from feedspider.work import Kind

_SPARE_REDIRECTS = 10


class CapsMiddleware(Component):
    def process_request(self, request: LeasedRequest) -> LeasedResponse | None:
        lease, ack = request.lease, request.ack
        if not lease.on_behalf or request.job.kind not in (Kind.PAGE, Kind.CANDIDATE):
            return None
        facts, view = lease.facts, self._run.view_of(lease)
        cap = self._run.config.hub_pages if facts.hub else view.max_pages
        if facts.pages >= cap or facts.redirects >= cap + _SPARE_REDIRECTS:
            full, park = Failure.SITE_FULL, "site"
        elif facts.domain_pages >= view.max_domain_pages and not facts.seeded and not facts.hub:
            full, park, cap = Failure.DOMAIN_FULL, "domain", view.max_domain_pages
        else:
            return None
        if request.job.kind is Kind.CANDIDATE:  # it is fetched all the same, but not read if it proves to be a page
            lease.over_cap = True
            return None
        ack.park, ack.cap = park, cap
        return request.decline(full)
