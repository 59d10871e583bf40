"""What follows from fetching a page of a site."""

from feedspider.decide import harvest
from feedspider.decide.waits import PAGE_TRIES, backoff
from feedspider.model.finds import Finds, Way
from feedspider.read.lists.seeds import Seed
from feedspider.read.pages.addresses import Look, look_of
from feedspider.read.pages.scoring import START
from feedspider.web.places import place_of, url_key
from feedspider.web.replies import NO_CONNECTION, PASSING, Failure, Reply
from feedspider.web.urls import host_of, split
from feedspider.work import Ack, Job, Kind, NewJob, View

_ABOUT_THE_SITE = PASSING | {Failure.PARKED, Failure.PRIVATE}
_TALLIES = {Failure.BARRED: "barred", Failure.BLOCKED: "blocked", Failure.TOO_LARGE: "failed"}


def mark_done(ack: Ack) -> None:
    job = ack.lease.job
    ack.done = [job.url, ack.lease.path if job.kind is Kind.PAGE else split(job.url)[1]]


def was_read(ack: Ack, reply: Reply, finds: Finds, view: View) -> None:
    facts = ack.lease.facts
    mark_done(ack)
    ack.charge = True
    if finds.refresh and len(finds.links) < 4 and not finds.candidates and ack.lease.job.kind is Kind.PAGE:
        return redirected(ack, finds.refresh)
    ack.tally.append("read")
    if facts.fails or facts.failure or facts.alternatives:
        ack.facts |= {"fails": "", "failure": "", "alternatives": ""}
    harvest.queue_candidates(ack, finds, reply.url)
    harvest.queue_links(ack, finds, reply.url, view)
    return None


def redirected(ack: Ack, target: str, permanent: bool = False) -> None:
    lease, job = ack.lease, ack.lease.job
    there, (origin, path) = place_of(target), split(job.url)
    within = there.site == job.site
    ack.tally.append("redirects")
    if url_key(target) != url_key(job.url) or target == job.url:  # or the move to https or www would look already seen
        ack.done = [lease.path]
    if not lease.facts.hub and (look_of(target) is Look.FEED or (job.found_on and not within and not there.skipped)):
        # As a page it would wait for its own site's turn, which may never come.
        candidate = Job(Kind.CANDIDATE, target, found_by=Way.ANCHOR, found_on=job.found_on or job.url, via=[job.url])
        candidate.address = "" if permanent else job.url
        ack.jobs.append(NewJob(candidate, lease.owner))
        ack.done = [lease.path, job.url]
    elif within:
        if split(target)[0] != origin:
            ack.facts |= {"origin": split(target)[0]} | ({"alternatives": origin} if lease.facts.read else {})
        ack.links.append(harvest.moved_link(ack, target))
        return
    elif not lease.facts.read and is_start(ack) and not lease.facts.hub:
        ack.heir = Seed(target, groups=lease.facts.seeded, inherited=True)
    elif not there.skipped:
        ack.links.append(harvest.moved_link(ack, target))
    if not within and not lease.facts.read and (ack.heir or path == "/"):
        ack.facts["moved"] = target
    _try_front_page(ack)


def is_start(ack: Ack) -> bool:
    return ack.lease.worth >= START


def _try_front_page(ack: Ack) -> bool:
    """The first link to a site is often old and deep, and its fate says little of the site's."""
    lease = ack.lease
    origin, path = split(lease.job.url)
    if is_deep := not lease.facts.read and not lease.facts.hub and path != "/" and "/" not in lease.job.site:
        ack.links.append(harvest.moved_link(ack, origin + "/")._replace(found_on=""))
    return is_deep


def failed(ack: Ack, reply: Reply, failure: Failure) -> None:
    facts, job = ack.lease.facts, ack.lease.job
    no_front_page = failure is Failure.MISSING and not facts.read and split(job.url)[1] == "/"
    if no_front_page and _try_another_origin(ack, failure):  # https is often left to a server's default site
        ack.keep = True
    elif facts.read and facts.alternatives and failure in NO_CONNECTION:
        # One page has redirected to an origin that does not work. The others are still at the old one.
        ack.facts |= {"origin": facts.alternatives.split()[0], "alternatives": ""}
        _give_up(ack, "failed")
    elif failure in _ABOUT_THE_SITE:
        _failed_for_now(ack, reply, failure)
    else:
        _give_up(ack, "withheld" if failure is Failure.BARRED and job.found_on else _TALLIES.get(failure))
        ack.charge = reply.requested
        if not facts.read:
            ack.facts["failure"] = failure.name
            _try_front_page(ack)


def _give_up(ack: Ack, tally: str | None) -> None:
    mark_done(ack)
    ack.tally += [tally] if tally else []


def _failed_for_now(ack: Ack, reply: Reply, failure: Failure) -> None:
    lease = ack.lease
    facts, tries = lease.facts, lease.job.tries + 1
    retrying = "-" in (alternative[0] for alternative in facts.alternatives.split())
    if not (retrying and facts.failure not in ("", "DNS")):  # the first telling cause, not the last
        ack.facts["failure"] = failure.name
    if not facts.read and failure in NO_CONNECTION and _try_another_origin(ack, failure):
        ack.keep = True
        return
    if failure is Failure.SERVER and (facts.read or _try_front_page(ack)):  # one broken page
        ack.charge = True
    else:
        ack.wait = max(backoff(facts.fails, failure), reply.wait)
        ack.tally.append("fails")
        # It is not this page's fault if the site has never answered, or no request could be made.
        ack.keep = not facts.read or not (reply.status or failure in (Failure.TIMEOUT, Failure.BROKEN))
    if ack.keep:
        return
    if tries < PAGE_TRIES:
        ack.retry = max(lease.worth // 2, 1), tries
    else:
        _give_up(ack, "failed")


def _try_another_origin(ack: Ack, failure: Failure) -> bool:
    """Go on to the next of https, http, www and no www. Those tried in this round have a "-" before them."""
    current = split(ack.lease.job.url)[0]
    others = ack.lease.facts.alternatives.split()
    tried = [other[1:] for other in others if other[0] == "-"] + [current]
    left = [other for other in others if other[0] != "-"]
    if failure is Failure.DNS:
        tried += [other for other in left if host_of(other) == host_of(current)]
        left = [other for other in left if other not in tried]
    origin, *rest = left + ["-" + other for other in tried] if left else tried
    ack.facts |= {"origin": origin, "alternatives": " ".join(rest)}
    return bool(left)
