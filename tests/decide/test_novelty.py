from dataclasses import replace

import pytest

from feedspider.decide.novelty import baseline, news_in
from feedspider.model.entries import Entry

START = 1_800_000_000


def post(number, **changes):
    usual = Entry(f"tag:{number}", f"https://a.org/{number}", f"Post {number}", "On " + "x" * number, START + number)
    return replace(usual, **changes)


def news(before, after):
    return news_in(after, baseline(before), START, max(entry.published for entry in before))


@pytest.mark.parametrize(
    ("was", "now", "is_correction"),
    [
        ("The road is open.", "The road is <b>not</b> open.", True),
        ("3 people were hurt.", "5 people were hurt.", True),
        ("The road is open.", "<p>The road  is <i>open</i></p>", False),
        ("Tides. 9 comments", "Tides. 10 comments", False),
        ("Tides. Views: 1,200", "Tides. Views: 1,350", False),
        ("Posted 5 minutes ago. Tides.", "Posted 2 hours ago. Tides.", False),
        ("Tides. Generated 2027-01-31 08:00", "Tides. Generated 2027-02-01 09:30", False),
        ("Tides. Sun, 31 Jan 2027 08:00:00", "Tides. Mon, 1 Feb 2027 09:00:00", False),
    ],
)
def test_only_a_real_change_of_the_text_is_a_correction(was, now, is_correction):
    found = news([post(2, teaser_html=was), post(1)], [post(2, teaser_html=now, updated=START + 99), post(1)])
    assert (found.entries, len(found.corrections)) == ([], is_correction)


def test_a_new_title_is_a_correction_and_is_given_once():
    after = [post(2, title="Post two"), post(1)]
    found = news([post(2), post(1)], after)
    assert found.corrections == after[:1] and news_in(after, found.seen, START, START + 2).corrections == []


def test_a_change_of_the_template_corrects_nothing():
    before = [post(number) for number in (4, 3, 2, 1)]
    after = [replace(entry, teaser_html=entry.teaser_html + " Follow us!") for entry in before]
    assert news(before, after)[1:3] == ([], [])
