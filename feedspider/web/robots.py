"""robots.txt, as RFC 9309 has it, with Crawl-delay."""

import re

from protego import Protego

TOKEN = "feedspider"
MAX_BYTES = 512 * 1024
MAX_REDIRECTS = 5
MAX_CRAWL_DELAY = 86400
_SITEMAPS_KEPT = 2
_SITEMAP = re.compile(r"sitemap\s*:", re.I)
_AGENT = re.compile(r"user[- ]?agent\s*:\s*([a-z_*-]*)", re.I)
_RULE = re.compile(r"(?:dis+al+ow|allow|crawl-?delay)\s*:", re.I)


def our_rules(body: bytes) -> str:
    """The lines that bind this crawler: those of every group that names it, else those of `*`. And a few sitemaps.

    Protego would match the name by prefix, and the whole file can be a hundred times the size.
    """
    groups: dict[str, list[str]] = {}
    agents: set[str] = set()
    sitemaps: list[str] = []
    in_rules = False
    for line in body[:MAX_BYTES].decode("utf-8-sig", "replace").splitlines():
        line = line.partition("#")[0].strip()
        if agent := _AGENT.match(line):
            agents = (set() if in_rules else agents) | ({agent[1].lower()} & {TOKEN, "*"})
            in_rules = False
            for name in agents:
                groups.setdefault(name, [])
        elif _RULE.match(line):
            in_rules = True
            for name in agents:
                groups[name].append(line)
        elif _SITEMAP.match(line):
            sitemaps.append(line[:500])
    sitemaps.sort(key=lambda line: "news" not in line.lower().rpartition("/")[2])
    return "\n".join(groups.get(TOKEN, groups.get("*", [])) + sitemaps[:_SITEMAPS_KEPT])


class Rules:
    def __init__(self, lines: str) -> None:
        self._parsed = Protego.parse("User-agent: *\n" + lines)
        self.delay: float = min(self._parsed.crawl_delay(TOKEN) or 0, MAX_CRAWL_DELAY)
        self.sitemaps = tuple(self._parsed.sitemaps)

    def allow(self, url: str) -> bool:
        return self._parsed.can_fetch(url, TOKEN)
