"""The item that spiders yield."""

from dataclasses import dataclass

from feedspider.model.feeds import Feed
from feedspider.web.replies import Reply
from feedspider.work import Ack


@dataclass(repr=False)
class CandidateItem:
    """A candidate and its answer. The job is acknowledged when the pipelines are done with it, and not before."""

    ack: Ack
    reply: Reply
    feed: Feed | None = None  # set once it is verified, or found worth a record all the same
