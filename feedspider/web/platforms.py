"""What is known about publishing platforms and other big hosts. To add one, add a row."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    name: str
    feeds: tuple[str, ...]  # where its feed is, from the blog's root
    generator: str = ""  # a word of its <meta name=generator>
    markers: tuple[bytes, ...] = ()  # text in its pages, which shows it on custom domains too
    suffix: str = ""  # it hosts each blog on a subdomain of this, and gets several lanes
    folders: bool = False  # one host may carry several blogs, a folder each
    has_closed: bool = False
    endings: str = ""  # a pattern: addresses that differ only by this are one feed in several formats


PLATFORMS = (
    Platform(
        "blogspot",
        ("feeds/posts/default",),
        "blogger",
        (b"blogger.com/static/v1/widgets/",),
        "blogspot.com",
        endings=r"(?:feeds/posts/(?:default|full|summary)/?|atom\.xml|rss\.xml)(?:\?.*)?$",
    ),
    Platform(
        "wordpress",
        ("feed/",),
        "wordpress",
        (b"/wp-content/themes/", b"/wp-includes/"),
        "wordpress.com",
        endings=r"(?:feed(?:/(?:rss2?|atom|rdf))?/?|\?feed=(?:rss2?|atom|rdf))$",
    ),
    Platform(
        "typepad",
        ("atom.xml",),
        "typepad",
        suffix="typepad.com",
        has_closed=True,
        folders=True,
        endings=r"(?:atom\.xml|rss\.xml|index\.rdf)$",
    ),
    Platform("tumblr", ("rss",), "tumblr", (b"assets.tumblr.com/assets/scripts/tumblelog",), "tumblr.com"),
    Platform("substack", ("feed",), markers=(b"substackcdn.com/bundle",), suffix="substack.com"),
    Platform("livejournal", ("data/rss",), suffix="livejournal.com", endings="data/(?:rss|atom)$"),
    Platform("dreamwidth", ("data/rss",), suffix="dreamwidth.org", endings="data/(?:rss|atom)$"),
    Platform("hatena", ("feed",), suffix="hatenablog.com", endings="(?:feed|rss)$"),
    Platform("ghost", ("rss/",), "ghost"),
    Platform("hugo", ("index.xml",), "hugo"),
    Platform("jekyll", ("feed.xml",), "jekyll"),
    Platform("hexo", ("atom.xml",), "hexo"),
    Platform("pelican", ("feeds/all.atom.xml",), "pelican"),
    Platform("movable type", ("atom.xml", "index.xml"), "movable"),
    Platform("drupal", ("rss.xml",), "drupal", (b"data-drupal-selector",)),
    Platform("joomla", ("?format=feed&type=rss",), "joomla"),
    Platform("typo3", ("?type=9818",), "typo3"),
    Platform("plone", ("rss.xml",), "plone"),
    Platform("spip", ("spip.php?page=backend",), "spip"),
    Platform("wix", ("blog-feed.xml",), "wix.com"),
    Platform("discourse", ("latest.rss",), "discourse"),
    Platform("dspace", ("feed/rss_2.0/site",), "dspace"),
    Platform("eprints", ("cgi/latest_tool?output=RSS2",), "eprints"),
    Platform("ojs", ("gateway/plugin/WebFeedGatewayPlugin/rss2",), "open journal systems", folders=True),
    Platform(
        "civicplus",
        tuple(f"RSSFeed.aspx?ModID={each}" for each in ("1&CID=All-newsflash.xml", "63&CID=All-0", "65&CID=All-0")),
        markers=(b"cpbylinetext", b"connect.civicplus.com/referral"),
    ),
    Platform("bepress", ("recent.rss",), markers=(b"bepress_is_article_cover_page", b"/assets/cgi/js/bepress")),
    Platform("arc", ("arc/outboundfeeds/rss/?outputType=xml",), markers=(b"/pf/dist/engine/",)),
    Platform("blox", ("search/?f=rss&t=article&l=50&s=start_time&sd=desc",), markers=(b"/shared-content/art/tncms/",)),
    Platform("livewhale", ("live/rss/events",), markers=(b"/livewhale/theme/",)),
    Platform("squarespace", ("blog?format=rss", "news?format=rss"), markers=(b"static.squarespace_context",)),
)
HOSTED = {platform.suffix: platform for platform in PLATFORMS if platform.suffix}

# Domains that serve other sites' feeds. Such a feed belongs to the site that it speaks for.
FEED_SERVICES = frozenset(
    """
    feedburner.com feedblitz.com feedpress.me feedpress.com govdelivery.com blogger.com medium.com youtube.com
    dvidshub.net libsyn.com megaphone.fm simplecast.com buzzsprout.com transistor.fm anchor.fm acast.com art19.com
    podbean.com soundcloud.com omnycontent.com captivate.fm rss.app rss.com granicus.com
    """.split()
)

# Hosts whose tenants each have a path, with the pattern of that path.
SHARED_HOSTS = {
    "youtube.com": r"/(?:@|channel/|user/|c/)[^/]+",
    "vimeo.com": r"(?:/channels|/groups|/showcase)?/[^/]+",
    "dailymotion.com": r"(?:/user)?/[^/]+",
    **dict.fromkeys(
        "sites.google.com linkedin.com reddit.com bsky.app flickr.com rumble.com".split(), r"(?:/[^/]+){1,2}"
    ),
    **dict.fromkeys(
        """
    facebook.com twitter.com x.com instagram.com medium.com github.com gitlab.com tiktok.com vk.com t.me patreon.com
    linktr.ee ameblo.jp note.com blog.naver.com blog.livedoor.jp twitch.tv soundcloud.com threads.net threads.com
    """.split(),
        r"/[^/]+",
    ),
}

# Domains whose pages lead to no feed: social networks, shorteners, shops, archives and share buttons.
SKIPPED_DOMAINS = frozenset(
    """
    facebook.com fb.com fb.me twitter.com x.com t.co instagram.com linkedin.com pinterest.com tiktok.com threads.net
    threads.com bsky.app snapchat.com reddit.com vk.com ok.ru weibo.com xing.com whatsapp.com wa.me t.me telegram.me
    line.me discord.com discord.gg youtube.com youtu.be vimeo.com twitch.tv flickr.com spotify.com apple.com
    google.com goo.gl googleusercontent.com gstatic.com blogger.com gravatar.com wp.com wp.me addtoany.com
    addthis.com sharethis.com digg.com stumbleupon.com delicious.com getpocket.com flipboard.com feedly.com bit.ly
    tinyurl.com ow.ly amazon.com amzn.to paypal.com doubleclick.net doi.org archive.org wikipedia.org wikimedia.org
    w3.org github.com zoom.us list-manage.com safelinks.protection.outlook.com
    """.split()
)

# Hosts of a blog platform that are not blogs.
PLATFORM_SERVICES = frozenset(
    """
    www bp files static assets media public-api subscribe widgets stats profile
    """.split()
)

# Where a domain or a platform that has closed sends its visitors.
PARKING = (
    "networksolutions.com/typepad",
    "sedo.com/search/details",
    "hugedomains.com/domain_profile",
    "afternic.com/forsale",
    "godaddy.com/forsale",
    "forsale.godaddy.com/",
    "dan.com/buy-domain",
    "wordpress.com/typo",
)
