"""Each post is recorded exactly once, whatever its publisher does to the feed."""

import random
from dataclasses import replace

import pytest

from feedspider.decide.novelty import baseline, news_in
from feedspider.model.entries import Entry

START, DAY = 1_800_000_000, 86400
WORDS = "road port mint tide rail coal wind salt barn mill dock ford gate hill lake moor".split()


class Reader:
    def __init__(self, entries):
        self.seen, self.last_entry = baseline(entries), max((entry.published for entry in entries), default=0)

    def poll(self, entries):
        news = news_in(entries, self.seen, START, self.last_entry)
        self.seen, self.last_entry = news.seen, max([self.last_entry, *(entry.published for entry in entries)])
        return news.entries


def text(number):
    return " ".join(random.Random(number).choices(WORDS, k=12))


def post(number, **changes):
    usual = Entry(f"tag:{number}", f"https://a.org/{number}", f"Post {number}", text(number), START + 61 * number)
    return replace(usual, **changes)


def posts(top, count, **changes):
    return [post(number, **changes) for number in range(top, top - count, -1)]


def new_in(*versions):
    reader = Reader(versions[0])
    return [len(reader.poll(entries)) for entries in versions[1:]]


def test_a_journals_next_issue_may_have_dates_that_overlap_the_last():
    issue = [post(number, issued=START - DAY * (number % 10)) for number in range(20)]
    assert new_in(issue[:10], issue[10:]) == [10]


def test_a_warning_at_a_fixed_link_is_new_with_each_title_and_date():
    assert new_in(*([post(number, id="", url="https://a.org/now")] for number in range(3))) == [1, 1]


def test_an_incident_is_new_by_its_id_and_text():
    same = {"url": "https://a.org/status", "title": "Outage", "issued": 0}
    assert new_in(*([post(number, **same)] for number in range(3))) == [1, 1]
    assert new_in(*(posts(top, top, **same) for top in (1, 2, 3))) == [1, 1]


def test_an_id_that_is_used_again_hides_nothing():
    assert new_in(*([post(number, id="latest"), post(0)] for number in (1, 2, 3))) == [1, 1]


def test_a_long_feed_may_be_cut_short_for_a_poll():
    whole = posts(600, 600, issued=0)
    assert new_in(whole, whole[:10], [post(601, issued=0), *whole]) == [0, 1]


@pytest.mark.parametrize("dates", [{}, {"issued": 0}])
def test_a_new_domain_repeats_nothing(dates):
    def at(host, top):
        return [
            replace(e, id=f"https://{host}/?p={e.id}", url=f"https://{host}/x{e.id}") for e in posts(top, 9, **dates)
        ]

    assert new_in(at("a.org", 9), at("b.net", 10)) == [1]


def test_an_old_date_makes_no_entry_old_but_in_a_back_catalogue():
    assert new_in(posts(9, 5), [post(10, issued=START - 99 * DAY), *posts(9, 5)]) == [1]
    assert new_in(posts(-1, 5), posts(-1, 50)) == [0]


class Publisher:
    """Between two polls it does one thing, and may post."""

    def __init__(self, luck):
        self.luck, self.size = luck, luck.choice([5, 10, 30])
        self.has_ids, self.has_dates = luck.random() < 0.7, luck.random() < 0.7
        self.host, self.numbering, self.count, self.edits = "a.org", 0, self.size, {}
        self.order = lambda entries: entries

    def act(self):
        luck, self.order = self.luck, lambda entries: entries
        self.count += luck.choice([0, 0, 1, 1, 2])
        match luck.choice(["nothing", "edit", "retitle", "reorder", "truncate", "renumber", "move"]):
            case "edit":
                self._change(teaser_html=text(luck.random()))
            case "retitle":
                self._change(title=text(luck.random())[:30])
            case "reorder":
                self.order = lambda entries: luck.sample(entries, len(entries))
            case "truncate":
                self.order = lambda entries: entries[:2]
            case "renumber":
                self.numbering += 1
            case "move":
                self.host = f"site{luck.randrange(99)}.org"

    def _change(self, **changes):
        self.edits.setdefault(self.count - self.luck.randrange(2), {}).update(changes)

    def feed(self):
        return self.order([self._entry(number) for number in range(self.count, self.count - self.size, -1)])

    def _entry(self, number):
        name = f"https://{self.host}/?p={number + 1000 * self.numbering}" if self.has_ids else ""
        entry = post(number, id=name, url=f"https://{self.host}/{number}", **self.edits.get(number, {}))
        return entry if self.has_dates else replace(entry, issued=0)


@pytest.mark.parametrize("seeds", [range(start, start + 50) for start in range(0, 200, 50)])
def test_each_post_is_recorded_exactly_once(seeds):
    for seed in seeds:
        publisher = Publisher(random.Random(seed))
        reader, recorded = Reader(publisher.feed()), []
        for _ in range(30):
            publisher.act()
            recorded += [int(entry.url.rpartition("/")[2]) for entry in reader.poll(publisher.feed())]
        assert sorted(recorded) == list(range(publisher.size + 1, publisher.count + 1)), f"seed {seed}"
