"""The item that spiders yield. Only our two pipelines see it; those after them get a new feed, as a dict."""

from dataclasses import dataclass

from feedspider.engine.turns import Turn
from feedspider.model.entries import ParsedFeed
from feedspider.model.jobs import Page, Verify
from feedspider.model.replies import Reply


@dataclass(repr=False)
class CandidateItem:
    """An answer that may be a feed. Its job is acknowledged when it has been stored or refused, and not before."""

    turn: Turn
    job: Page | Verify
    reply: Reply
    parsed: ParsedFeed | None = None  # once it is verified
