import pytest
from hypothesis import given
from hypothesis import strategies as st

from feedspider.read.feeds.dates import moment_of

NOON = 1805025600  # 14 March 2027, 12:00 UTC


@pytest.mark.parametrize(
    "written",
    [
        "Sun, 14 Mar 2027 12:00:00 GMT",
        "2027-03-14T13:00:00+01:00",
        "2027/3/14 12:00:00",
        "Sunday, March 14, 2027 - 12:00pm",
        "Mar 14, 2027 12:00:00",
        "Sun, 14 Mar 2027 13:00:00 CET",
        "Sun, 14 Mar 27 21:00 JST",
        "14 Mar 2027 22:00:00 AEST",
        "Sun Mar 14 2027 14:00:00 GMT+0200 (EET)",
        "So, 14 Mär 2027 13:00:00 +0100",
        "14 de marzo de 2027 12:00",
        "14.03.2027 12:00",
        "2027年3月14日 12:00",
        "1805025600",
    ],
)
def test_ways_to_write_one_moment(written):
    assert moment_of(written) == NOON


@pytest.mark.parametrize(
    "written",
    [
        "",
        "03/04/2027",
        "March 2027",
        "14 March",
        "yesterday",
        "14 Mar 2027 17:30 IST",
        "Mon, 01 Jan 0001 00:00:00 +0000",
    ],
)
def test_what_is_not_certain_is_not_read(written):
    assert moment_of(written) == 0


@given(st.lists(st.sampled_from(["2027", "14", "Mar", "-", ":", " ", "+9900", "CET", ".", "99999999999"]), max_size=9))
def test_nothing_raises(pieces):
    assert moment_of("".join(pieces)) >= 0
