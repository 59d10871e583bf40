"""Seeds: the sites that a crawl starts from, and what they say about the feeds found there."""

from collections.abc import Mapping

from msgspec import Struct

from feedspider.model.groups import Names
from feedspider.web.places import place_of
from feedspider.web.tenants import folder_of

MOVES_FOLLOWED = 4  # of a seed that redirects to another site, which redirects again


class Seed(Struct, frozen=True):
    url: str
    organization: str = ""
    groups: Names = frozenset()
    hub: bool = False
    bare: bool = False  # it was written without a scheme
    inherited: bool = False  # another seed redirects to it

    @property
    def site(self) -> str:
        return place_of(self.url).site

    @property
    def folder(self) -> str:
        """The part of its site that the organisation's name is for."""
        return folder_of(self.url)


class Claim(Struct, frozen=True, omit_defaults=True):
    """An organisation's name for a folder of a site."""

    organization: str
    inherited: bool = False


class SiteSeeds(Struct, frozen=True):
    """All that the seeds of one site have said."""

    groups: Names = frozenset()
    claims: Mapping[str, Claim] = {}  # by folder
