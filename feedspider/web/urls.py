"""The one written form of a URL."""

import re

import can_ada

MAX_LENGTH = 2000

# Parameters that name the visitor or the campaign, never the resource.
_NOISE = re.compile(
    r"(?:utm_\w+|fbclid|gclid|msclkid|srsltid|igshid|mc_[ce]id|_ga|_gl|_hs\w+|pk_(?:campaign|kwd)"
    r"|phpsessid|jsessionid|aspsessionid\w*|session_?id|cfid|cftoken)(?:=|$)"
    r"|s(?:id)?=[0-9a-f]{32}$",
    re.I,
)
_PATH_SESSION = re.compile(r";jsessionid=[^/?;]*|/\([A-Z]\([a-z0-9]{24}\)\)(?=/)", re.I)
_PLAIN_ORIGIN = re.compile(r"https?://(?:(?:[a-z0-9_-]{1,63}\.){0,20}[a-z0-9_-]{1,63}|\[[0-9a-f:]+\])(?::\d+)?/")
_PLAIN_PATH = re.compile(r"(?:/[\w-][\w.-]*+)++/?", re.A).fullmatch
_ROOT_DOT = re.compile(r"^(https?://[^/:]+)\.(?=[:/])")


def absolute(href: str, base: str | None = None) -> str | None:
    """The http(s) URL that `href` names, without its fragment, or None. URLs with a user name or password give None.

    `base` is a URL that this function has returned.
    """
    if base and _PLAIN_PATH(href) and len(base) + len(href) < MAX_LENGTH:  # most links, and nothing to mend in them
        return base[: base.index("/", 8)] + href
    try:
        url: str = (can_ada.parse(base) + href if base else can_ada.parse(href)).href
    except (ValueError, TypeError):  # TypeError: a lone surrogate
        return None
    url = url.partition("#")[0]
    if not _PLAIN_ORIGIN.match(url):
        url = _ROOT_DOT.sub(r"\1", url)
        if not _PLAIN_ORIGIN.match(url):
            return None
    return url if len(url) <= MAX_LENGTH else None


def without_noise(url: str) -> str:
    """Without session ids and campaign tags, so that the links to one page are one address."""
    if ";" in url or "(" in url:
        url = can_ada.parse(_PATH_SESSION.sub("", url)).href
    if "?" in url:
        url, _, query = url.partition("?")
        if kept := "&".join(pair for pair in query.split("&") if pair and not _NOISE.match(pair)):
            url += "?" + kept
    return url


def normalise(href: str, base: str | None = None) -> str | None:
    """For a link on a page. What a user, a feed or a server has given stays as written: use `absolute` for that."""
    url = absolute(href, base)
    return without_noise(url) if url else None


def split(url: str) -> tuple[str, str]:
    """The origin of a normalised URL, and its path with the query."""
    slash = url.index("/", 8)
    return url[:slash], url[slash:]


def host_of(url: str) -> str:
    """The host of a normalised URL or origin, without the port."""
    authority = url.split("/", 3)[2]
    return authority[: authority.index("]") + 1] if authority[0] == "[" else authority.partition(":")[0]
