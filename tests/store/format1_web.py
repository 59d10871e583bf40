"""The web that format1.json was made on."""

from tests.localweb.content import Blog, a, add_blog, add_pages, link, page, redirect
from tests.localweb.server import Answer

WHEN = 1_790_000_000


def fixed_blog(home, title, count):
    blog = Blog(home, title, entries=0)
    for number in range(count):
        blog.publish(when=WHEN + 3600 * number)
    return blog


def serve(web):
    """Returns the blogs that can publish, by name."""
    blogs = {name: fixed_blog(f"http://{name}/", name, 12) for name in ("agency.gov", "verein.de", "late.org")}
    for name, blog in blogs.items():
        web.routes |= {f"http://{name}/": page(link("/feed.xml")), f"http://{name}/feed.xml": blog.route()}
    web.routes["http://agency.gov/"] = page(link("/feed.xml"), link("/old.xml"), a("http://linked.net/"))
    add_pages(web, "http://big.edu", 6)
    add_blog(web, "http://linked.net")
    web.routes |= {
        "http://big.edu/p0": page(link("/deep.xml")),
        "http://big.edu/deep.xml": fixed_blog("http://big.edu/", "Deep", 3).route(),
        "http://moved.gov/": redirect("http://agency.gov/"),
        "http://walled.gov/": Answer(status=403),
    }
    return blogs
