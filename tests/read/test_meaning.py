import time

import pytest

from feedspider.decide.history import PastPoll, polls_in, with_poll
from feedspider.model.failures import TLS_FAILURES, Failure
from feedspider.model.replies import Reply
from feedspider.read.meaning import judged


@pytest.mark.parametrize(
    ("status", "failure"),
    [(404, Failure.MISSING), (418, Failure.BLOCKED), *[(status, Failure.REJECTED) for status in (400, 405, 414, 421)]],
)
def test_only_404_is_not_found(status, failure):
    reply = Reply("https://a.org/", status)
    assert judged(reply, 0).failure is failure and reply == Reply("https://a.org/", status)


@pytest.mark.parametrize(
    "date", ["Thu Jan  1 01:00:00 1970", "Thu, 01 Jan 1970 01:00:00 GMT", "Thursday, 01-Jan-70 01:00:00 GMT"]
)
def test_retry_after_is_in_utc(monkeypatch, date):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        wait = judged(Reply("https://a.org/", 429, {"retry-after": date}), 600).wait
    time.tzset()
    assert wait == 3000


def test_a_location_stays_as_written():
    reply = Reply("https://a.org/", 302, {"location": "/f;jsessionid=1?session_id=7&utm_source=x"})
    assert judged(reply, 0).location == "https://a.org/f;jsessionid=1?session_id=7&utm_source=x"


@pytest.mark.parametrize("failure", sorted(TLS_FAILURES))
def test_a_feeds_history_keeps_the_true_cause(failure):
    assert polls_in(with_poll(b"", PastPoll(1, failure)))[0].status == failure
