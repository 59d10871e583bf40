import json

import pytest

from feedspider.errors import WrongCall
from feedspider.model.groups import ALL, BUNDLED, Groups
from feedspider.read.lists.reading import Purpose, read_list
from feedspider.read.lists.seeds import read_seeds, starter_seeds

WITH_MANY_SEEDS = [group for group in BUNDLED if group.name not in ("typepad", "other", "custom")]
NAMED = [("https://a.gov/", "Försvaret, Åre"), ("https://www.b.org/x", "Bureau")]


def read(text, purpose=Purpose.SITES, column=""):
    warnings = []
    rows = read_list(text if isinstance(text, bytes) else text.encode(), "f", purpose, warnings.append, column)
    return [(row.url, row.name) for row in rows], warnings


TABLE = 'Name,Website,Contact\n"Försvaret, Åre",a.gov,x@a.gov\nBureau,https://www.b.org/x,y@b.org\n'
SPARQL = [
    {"item": "http://www.wikidata.org/entity/Q1", "itemLabel": NAMED[0][1], "website": "https://a.gov"},
    {"item": "http://www.wikidata.org/entity/Q2", "itemLabel": "Bureau", "website": NAMED[1][0]},
]


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        "Agencies of 2027\n\n" + TABLE.replace("Website", " WEBSITE ") + ",,\n\n",
        "Our sites,,\n" + TABLE,
        "sep=;\nname;url\nFörsvaret, Åre;A.GOV\nBureau;https://www.b.org/x",
        "a.gov\tFörsvaret, Åre\nhttps://www.b.org/x\tBureau\n",
        "# mine\na.gov Försvaret, Åre  # first\n\n// next\nBureau: https://www.b.org/x\n",
        'Domain name,Organization name,Suborganization name\na.gov,"Försvaret, Åre",x\nwww.b.org/x,Bureau,y',
        json.dumps([{"name": name, "domains": [url[8:]], "web_pages": [url]} for url, name in NAMED]),
        json.dumps(SPARQL),
        json.dumps(
            {"head": {"vars": []}, "results": {"bindings": [{k: {"value": v} for k, v in r.items()} for r in SPARQL]}}
        ),
        "?item\t?itemLabel\t?website\n"
        + "".join('<{item}>\t"{itemLabel}"@sv\t<{website}>\n'.format(**r) for r in SPARQL),
        '<opml><outline text="Försvaret, Åre" xmlUrl="https://a.gov/rss"/><outline title="Bureau" htmlUrl="https://www.b.org/x"/>',
    ],
)
def test_lists_as_people_have_them(text):
    assert read(text) == (NAMED, [])


def test_a_bad_row_is_reported_and_the_rest_load():
    rows, warnings = read("name,url\nA,a.gov\nB,not yet\nC,\nD,d.gov e.gov\n")
    assert [url for url, _ in rows] == ["https://a.gov/", "https://d.gov/", "https://e.gov/"]
    assert warnings == ["f, line 3: 'not yet' is not an address; skipped", "f: no address at line 4; skipped"]


def test_two_columns_of_addresses_need_a_choice():
    text = "old,new\na.gov,b.gov\nc.gov,d.gov\n"
    with pytest.raises(WrongCall, match="'old' and 'new'"):
        read(text)
    assert read(text, column="NEW")[0][0][0] == "https://b.gov/"


def test_a_broken_opml_file_gives_all_its_feeds():
    text = """<opml><!-- <outline xmlUrl="https://x.org/no"/> -->
    <outline text="A & B" description="said "hi" <b>" xmlUrl="https://a.org/f?a=1&copy=2"/>
    <outline type="link" url='feed://b.org/f'/>"""
    assert [url for url, _ in read(text, Purpose.FEEDS)[0]] == ["https://a.org/f?a=1&copy=2", "http://b.org/f"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7", "a PDF file"),
        (b"\x1f\x8b\x08", "a gzip file"),
        (b"<!DOCTYPE html><p>Sign in", "a web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "neither text nor"),
        (b'[{"url": ', "not valid JSON"),
    ],
)
def test_an_unreadable_file_names_the_cause(data, cause):
    with pytest.raises(WrongCall, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("outline", "url"),
    [
        ('<outline text="A"xmlUrl="https://a.org/f"/>', "https://a.org/f"),
        ("<OUTLINE XMLURL=https://a.org/f text=A>", "https://a.org/f"),
        ('<outline text="left open xmlUrl="https://a.org/f"/>', "https://a.org/f"),
        ('<outline text="a > b" xmlUrl = " https://a.org/f "', "https://a.org/f"),
        ('<outline xmlUrl="https://a.org/f?a=1&sect_id=2&amp;b=3"/>', "https://a.org/f?a=1&sect_id=2&b=3"),
        ('<outline xmlUrl="https://a.org/f"/><outline xmlUrl="https://b.or', "https://a.org/f"),
    ],
)
def test_an_outline_is_read_as_a_browser_would(outline, url):
    assert [url for url, _ in read("<opml>" + outline, Purpose.FEEDS)[0]] == [url]


def test_a_bare_public_suffix_is_reported_and_skipped():
    warnings = []
    assert [seed.site for seed in read_seeds(["gov.au", "gov.uk", "a.gov.au"], ALL, warnings.append)] == [
        "gov.uk",
        "a.gov.au",
    ]
    assert "gov.au is a public suffix" in warnings[0]


@pytest.mark.parametrize("group", WITH_MANY_SEEDS, ids=lambda g: g.name)
def test_bundled_seeds_are_named_and_belong_to_their_group(group):
    seeds = starter_seeds(group)
    assert len(seeds) >= 50 and all(seed.organization for seed in seeds)
    assert [seed.url for seed in seeds if group.name not in Groups().of(seed.url) | {"news"}] == []
