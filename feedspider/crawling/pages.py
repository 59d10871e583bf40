"""What follows from fetching a page of a site."""

from feedspider.crawling import harvest
from feedspider.crawling.retries import PAGE_TRIES, backoff
from feedspider.discovery.finds import Finds
from feedspider.discovery.scoring import START
from feedspider.lists.seeds import Seed
from feedspider.web import groups
from feedspider.web.places import place_of, url_key
from feedspider.web.replies import NO_CONNECTION, PASSING, Failure, Reply
from feedspider.web.urls import host_of, split
from feedspider.work import Ack, Kind, View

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


def redirected(ack: Ack, target: str) -> None:
    lease = ack.lease
    url, there = lease.job.url, place_of(target)
    ack.tally.append("redirects")
    if url_key(target) != url_key(url) or target == url:  # or the move to https or www would look already seen
        mark_done(ack)
    if there.site == lease.job.site:
        ack.facts["origin"] = split(target)[0]
    elif not lease.facts.read and (is_start(ack) or split(url)[1] == "/"):
        ack.facts["moved"] = target
        if is_start(ack) and not lease.facts.hub:
            ack.heir = Seed(target, groups=lease.facts.seeded, inherited=True)
            return
    if not there.skipped or there.site == lease.job.site:
        ack.links.append(harvest.moved_link(ack, target))


def is_start(ack: Ack) -> bool:
    return ack.lease.score // groups.MASKS >= START


def failed(ack: Ack, reply: Reply, failure: Failure) -> None:
    lease = ack.lease
    facts, tries = lease.facts, lease.job.tries + 1
    no_front_page = failure is Failure.MISSING and not facts.read and split(reply.url)[1] == "/"
    if no_front_page and _try_another_origin(ack, failure):  # https is often left to a server's default site
        ack.keep = True
        return
    if failure not in _ABOUT_THE_SITE:
        mark_done(ack)
        ack.charge = reply.requested
        ack.tally += [_TALLIES[failure]] if failure in _TALLIES else []
        if not facts.read:
            ack.facts["failure"] = failure.name
            if (
                failure in (Failure.MISSING, Failure.BARRED)
                and split(reply.url)[1] != "/"
                and "/" not in lease.job.site
            ):
                ack.links.append(
                    harvest.moved_link(ack, split(reply.url)[0] + "/")
                )  # an old deep link; the site may live
        return
    retrying = "-" in (alternative[0] for alternative in facts.alternatives.split())
    if not (retrying and facts.failure not in ("", "DNS")):  # the first telling cause, not the last
        ack.facts["failure"] = failure.name
    if not facts.read and failure in NO_CONNECTION and _try_another_origin(ack, failure):
        ack.keep = True
        return
    if failure is Failure.SERVER and facts.read:  # one broken page on a site that works
        ack.charge = True
    else:
        ack.wait = max(backoff(facts.fails, failure), reply.wait)
        ack.tally.append("fails")
    if not facts.read or (not reply.status and failure is not Failure.TIMEOUT and failure is not Failure.BROKEN):
        ack.keep = True  # it is not this page's fault
    elif tries < PAGE_TRIES:
        ack.retry = max(lease.score // groups.MASKS // 2, 1), tries
    else:
        mark_done(ack)
        ack.tally.append("failed")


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
