"""A small web with every group in it, and made-up sites that show their feeds in different ways."""

import random

from tests.localweb.content import Blog, a, add_blog, add_pages, link, page, redirect
from tests.localweb.server import Answer

PLACES = "alderwick brackenfell corvale dunmarrow eskerby fenholt".split()
TOPICS = ("Alerts", "Grants", "Press releases", "Statistics")


class Sample:
    def __init__(self, web):
        self.web, self.blogs, self.sites, self._random = web, [], {}, random.Random(1)
        for name in PLACES:
            for add in (
                self._blogspot,
                self._wordpress,
                self._university,
                self._agency,
                self._newspaper,
                self._society,
            ):
                add(name, name.title())
        self._agency("harbourguard", "Harbour Guard", "mil")
        self._odd_ones()

    def seeds_csv(self):
        return "url,organization\n" + "".join(f"{url},{name}\n" for url, name in self.sites.items())

    def _blog(self, home, title, language="en"):
        age = self._random.choice((0.2, 0.5, 2, 4, 12, 20, 90, 500)) * 86400
        self.blogs.append(blog := Blog(home, title, language=language, age=age))
        for url, title, _ in blog.entries:
            self.web.routes[url] = page(title=title)
        return blog

    def _blogspot(self, name, title):
        home = f"http://{name}-diary.blogspot.com/"
        blog, feed = self._blog(home, f"{title} Diary"), home + "feeds/posts/default"
        self.sites[home] = ""
        self.web.routes |= {
            home: page(link(feed), link(feed + "?alt=rss"), a(f"http://{name}-notes.wordpress.com/2026/05/hello/")),
            feed: blog.route("atom"),
            feed + "?alt=rss": blog.route(),
        }

    def _wordpress(self, name, title):
        home = f"http://{name}-notes.wordpress.com/"
        self.web.routes |= {
            home: page(link("/feed/"), link("/comments/feed/", "Comments")),
            home + "feed/": self._blog(home, f"Notizen aus {title}", "de").route(),
            home + "comments/feed/": Blog(home, f"Comments for {title}").route(),
        }

    def _university(self, name, title):
        home, lab = f"http://www.{name}-college.edu/", f"http://labs.{name}-college.edu/optics/"
        self.sites[home] = f"{title} College"
        add_pages(self.web, home[:-1], 2, a("/research/", "Research"), a("/news/", "News"))
        self.web.routes |= {
            home + "news/": page(link("rss.xml")),
            home + "news/rss.xml": self._blog(home + "news/", f"{title} College News").route(),
            home + "research/": page(a(lab, "Optics Lab")),
            lab: page(a("feed/", "RSS")),
            lab + "feed/": self._blog(lab, f"{title} Optics Lab").route("atom"),
        }

    def _agency(self, name, title, suffix="gov"):
        home = f"http://www.{name}-office.{suffix}/"
        self.sites[home] = f"{title} Office"
        add_pages(self.web, home[:-1], 1, a("/connect", "Stay connected"))
        topics = TOPICS[: self._random.randint(2, 4)]
        self.web.routes[home + "connect"] = page(
            *(a(f"/out?c={n}", t) for n, t in enumerate(topics)), title="RSS feeds"
        )
        for number, topic in enumerate(topics):
            self.web.routes[f"{home}out?c={number}"] = self._blog(home, f"{title} Office: {topic}").route()

    def _newspaper(self, name, title):
        home, burned = f"http://www.{name}-news.com/", f"http://feeds.feedburner.com/{name}"
        self.sites[home], blog = f"{title} News", self._blog(home, f"{title} News")
        self.web.routes |= {home: page(a(burned, "Subscribe")), burned: blog.route("burned")}

    def _society(self, name, title):
        home = f"http://{name}-society.org/"
        self.sites[home] = f"{title} Society"
        self.web.routes |= {
            home: page("No link names its feed."),
            home + "feed.xml": self._blog(home, f"{title}s vänner", "sv").route(),
        }

    def _odd_ones(self):
        closed = redirect("https://www.networksolutions.com/typepad", 302)
        self.sites |= dict.fromkeys(
            ("http://old-letters.typepad.com/", "http://quiet-registry.gov/", "http://walled-garden.org/"), ""
        )
        self.web.routes |= {
            "http://old-letters.typepad.com/robots.txt": closed,
            "http://quiet-registry.gov/": page("Nothing to follow here."),
            "http://walled-garden.org/": Answer("<html><title>Just a moment...</title></html>", 403),
        }
        self.sites["http://chezhan-biji.com/"] = ""
        self.blogs.append(blog := add_blog(self.web, "http://chezhan-biji.com", title="车站笔记"))
        blog.language = "zh"
