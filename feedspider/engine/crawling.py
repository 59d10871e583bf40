"""The steps of a crawl: read the reply, ask `decide`, and hand the outcome in."""

import time
from dataclasses import replace
from functools import partial

from scrapy.signalmanager import SignalManager

from feedspider.actions.compare import record_comparison
from feedspider.decide import candidates, redirects, substitutes
from feedspider.decide.admission import snapshot_of
from feedspider.decide.pages import after_page
from feedspider.decide.searches import after_search
from feedspider.decide.tenants import part_of
from feedspider.engine.answers import failure_or_redirect
from feedspider.engine.parsing import parse
from feedspider.engine.run import Run
from feedspider.engine.turns import Turn
from feedspider.model.answers import Answer, Failed, Html, Opml, Redirect
from feedspider.model.entries import ParsedFeed
from feedspider.model.failures import Failure
from feedspider.model.jobs import Compare, Page, Recheck, Scout, Search, Snapshot, Verify
from feedspider.model.outcomes import Outcome
from feedspider.model.replies import Reply
from feedspider.read.articles.page import read_articles
from feedspider.read.pages.hubs import read_hub
from feedspider.read.pages.memory import AnchorMemory
from feedspider.read.pages.outlines import read_opml
from feedspider.read.pages.page import read_page
from feedspider.read.pages.scoring import START
from feedspider.read.sniff import Body, sniff
from feedspider.read.substitutes.sitemaps import read_sitemap

candidate_failed = object()  # a signal, sent with `job` and `failed`


class Crawling:
    def __init__(self, run: Run, signals: SignalManager) -> None:
        self._run, self._signals, self._memory = run, signals, AnchorMemory()

    def answer_in(self, turn: Turn, job: Page | Verify, reply: Reply) -> Answer | None:
        """None if it may be a feed, which the pipelines will tell."""
        as_page = substitutes.takes_a_page(job, None)
        if (got := failure_or_redirect(reply, as_page)) or as_page:
            return got
        match sniff(reply.body, reply.content_type):
            case Body.HTML:
                return self._page_in(turn, job, reply)
            case Body.OPML:
                return Opml(read_opml(reply))
            case Body.OTHER | Body.SITEMAP | Body.JSON_LIST:
                return Failed(Failure.NOT_TEXT if isinstance(job, Page) else Failure.NOT_FEED)
        return None

    def _page_in(self, turn: Turn, job: Page | Verify, reply: Reply) -> Answer:
        site, view = turn.context.site, turn.context.view
        if isinstance(job, Verify) and not candidates.is_worth_reading(job, turn.context, turn.is_over_cap):
            return candidates.not_a_feed(job)
        if site.hub_listing:
            return Html(read_hub(reply, site.hub_listing))
        if isinstance(job, Verify) and not candidates.may_be_any_page(job):  # its links may not be kept
            return Html(read_page(reply, first=not site.pages_read))
        # A listing inherits groups from the page that links to it, so the same anchor counts anew on a page of another.
        groups, worth = self._run.store.groups.now.of(reply.url), job.worth if isinstance(job, Page) else 0
        scope = turn.lease.site, part_of(job.url, site, worth >= START), site.visit, view and view.id, groups
        unseen = partial(self._memory.unseen, scope, reply.url)
        finds = read_page(
            reply, first=not site.pages_read, worth=worth, unseen=unseen, least_worth=turn.context.least_worth
        )
        if isinstance(job, Page) and substitutes.is_worth_a_look(job, turn.context, finds):
            finds = replace(finds, newsroom=_newsroom_merit(reply))
        return Html(finds if site.pages_read else replace(finds, sitemaps=turn.sitemaps))

    async def settle(self, turn: Turn, job: Page | Verify, got: Answer) -> None:
        run, context, now = self._run, turn.context, int(time.time())
        if isinstance(job, Page):
            outcome = after_page(job, context, got, now)
        else:
            outcome = candidates.after_candidate(job, context, got, now)
            self._report(turn, job, got, is_over=not outcome.jobs)
        if outcome.site and outcome.site.pages_read > context.site.pages_read:
            run.count(turn, "pages")
        await run.conclude(turn, outcome)

    def _report(self, turn: Turn, job: Verify, got: Answer, is_over: bool) -> None:
        if isinstance(got, Redirect) and not is_over:
            return
        if is_over:
            self._run.count(turn, "refused")
        failed = (
            got
            if isinstance(got, Failed)
            else Failed(Failure.REDIRECTS if isinstance(got, Redirect) else Failure.NOT_FEED)
        )
        self._signals.send_catch_log(candidate_failed, job=job, failed=failed)

    async def read_again(self, turn: Turn, job: Recheck | Compare, reply: Reply) -> None:
        run, got, now = self._run, failure_or_redirect(reply), int(time.time())
        if isinstance(got, Redirect) and (outcome := redirects.follow(job, got, now)):
            return run.finish(turn, outcome)
        parsed = None if got else await parse(reply)
        parsed = None if isinstance(parsed, Failure) else parsed
        if isinstance(job, Recheck):
            snapshot = snapshot_of(job.feed, parsed, now) if parsed else Snapshot(job.feed)
            return run.finish(turn, candidates.after_recheck(job, snapshot))
        if await run.patiently(record_comparison, run.store, job, reply, parsed):
            run.count(turn, "feeds")
        return run.finish(turn, Outcome())

    def scout(self, turn: Turn, job: Scout, reply: Reply) -> None:
        got, now = failure_or_redirect(reply, as_page=True), int(time.time())
        if isinstance(got, Redirect) and (outcome := redirects.follow(job, got, now)):
            return self._run.finish(turn, outcome)
        merit = 0
        if not got and sniff(reply.body, reply.content_type) is Body.HTML:
            merit = _newsroom_merit(reply) if job.may_be_page else 0
        elif not got and isinstance(sitemap := read_sitemap(reply), ParsedFeed):
            merit = substitutes.merit_of_sitemap(sitemap, now)
        return self._run.finish(
            turn, Outcome(owner=substitutes.with_prospect(turn.context.owner, job.lasting_url, merit))
        )

    def search(self, turn: Turn, job: Search, reply: Reply) -> None:
        got: Answer | None = failure_or_redirect(reply)
        if not got:
            is_page = sniff(reply.body, reply.content_type) is Body.HTML
            got = Html(read_page(reply)) if is_page else Failed(Failure.NOT_TEXT)
        if isinstance(got, Html) and job.for_substitute:
            got = Html(replace(got.finds, newsroom=_newsroom_merit(reply)))
        self._run.finish(turn, after_search(job, turn.context, got, int(time.time())))


def _newsroom_merit(reply: Reply) -> int:
    found = read_articles(reply)
    return 0 if isinstance(found, Failure) else found.newsroom
