"""Organisations that share a host."""

import pytest

from feedspider.web.places import place_of
from feedspider.web.tenants import folder_of
from tests.localweb.content import Blog, a, add_blog, link, page, redirect

HOST = "http://state.gov"


@pytest.mark.parametrize(
    ("path", "folder"),
    [
        ("/Roads", "/roads/"),
        ("/en/roads/index.html?x=1", "/en/roads/"),
        ("/roads/fr-CA/home", "/roads/"),
        ("/about/offices/department-of-roads-and-bridges", "/about/offices/department-of-roads-and-bridges/"),
        ("/roads/news/2027/01/a-new-bridge/", "/roads/"),
        *((path, "/") for path in ("/en/", "/home", "/Pages/default.aspx", "/blog/a-new-bridge", "/2027/01/x.html")),
    ],
)
def test_the_folder_that_an_address_stands_for(path, folder):
    assert folder_of(HOST + path) == folder


def test_a_video_channel_is_a_site():
    paths = ("/@NASA/videos", "/channel/UC1?x=1", "/feeds/videos.xml")
    sites = [place_of("https://www.youtube.com" + path).site for path in paths]
    assert sites == ["youtube.com/@nasa", "youtube.com/channel/uc1", "youtube.com"]


def test_each_row_has_its_own_feeds_and_outcome(fs, web):
    for path in ("/roads/feed.xml", "/rss/harbours.xml", "/rss/joint.xml", "/all.xml"):
        web.routes[HOST + path] = Blog(HOST + "/", path).route()
    web.routes |= {
        HOST + "/": page(link("/all.xml")),
        HOST + "/roads/": page(link("feed.xml"), link("/rss/joint.xml"), a("/")),
        HOST + "/ports": redirect("/sea/ports/"),
        HOST + "/sea/ports/": page(link("/rss/harbours.xml"), link("/rss/joint.xml")),
        HOST + "/mint/": page(a("/")),
        HOST + "/rail/": redirect("http://rail.gov/"),
        HOST + "/coal/": redirect("/"),
    }
    add_blog(web, "http://rail.gov")
    rows = {"Roads": "/roads/", "Ports": "/ports", "Mint": "/mint/", "Rail": "/rail/", "Coal": "/coal/", "Lost": "/x/"}
    (fs.folder / "s.csv").write_text("name,url\n" + "".join(f"{name},{HOST}{path}\n" for name, path in rows.items()))
    assert len(fs("find --from s.csv --max-pages 2").stdout.split()) == 5
    assert {url.rpartition("/")[2]: feed["organization"] for url, feed in fs.feeds().items()} == {
        **{"feed.xml": "Roads", "harbours.xml": "Ports", "feed": "Rail", "joint.xml": "", "all.xml": ""}
    }
    sites = fs.sites("--from s.csv").values()
    assert {site["organization"]: (site["feeds"], site["outcome"]) for site in sites} == {
        **dict.fromkeys(("Roads", "Ports"), (2, "feeds found")),
        **dict.fromkeys(("Coal", "Lost"), (0, "unreachable")),
        "Mint": (0, "none"),
        "Rail": (1, "feeds found"),
    }
    assert "1 feed removed" in fs("remove state.gov/roads").stderr


@pytest.mark.parametrize(("path", "organization"), [("/en/", "State"), ("/home", "State"), ("/docs/deep/", "")])
def test_any_address_leads_to_all_of_its_sites_feeds(fs, web, path, organization):
    add_blog(web, HOST)
    web.routes[HOST + path] = page()
    assert fs("find -", stdin=f"name,url\nState,{HOST}{path}").stdout == HOST + "/feed\n"
    assert fs.feeds()[HOST + "/feed"]["organization"] == organization
