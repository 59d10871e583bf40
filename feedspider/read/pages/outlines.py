"""Read an OPML file that a site links to."""

from feedspider.model.finds import Candidate, Finds, Way
from feedspider.model.replies import Reply
from feedspider.read.lists.opml import outlines
from feedspider.web.text import decode
from feedspider.web.urls import absolute


def read_opml(reply: Reply) -> Finds:
    listed = outlines(decode(reply.body, reply.charset))
    urls = (absolute(outline.feed, reply.url) for outline in listed if outline.feed)
    return Finds(candidates=[Candidate(url, Way.OPML) for url in urls if url])
