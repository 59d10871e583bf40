import pytest

from tests.localweb.content import Blog

TITLES = [
    "车站笔记",
    "Försvarsmakten; nyheter",
    '=HYPERLINK("http://a.org";"x")',
    '"><img src=x onerror=alert(1)> & </script>',
]


@pytest.fixture
def catalogue(fs, web):
    """Feeds with awkward titles. They are JSON, whose titles may hold any text."""
    hosts = ["a.wordpress.com", "b.edu", "news.c.gov", "d.net"]
    for host, title in zip(hosts, TITLES, strict=True):
        web.routes[f"http://{host}/feed?a=1&b=2"] = Blog(f"http://{host}/", title).route("json")
    fs("add " + " ".join(web.routes))
    return dict(zip(web.routes, TITLES, strict=True))
