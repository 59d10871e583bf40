import time

from feedspider.decide.waits import pace_after
from feedspider.model.failures import Failure
from feedspider.model.outcomes import Fate, Outcome, Pace
from feedspider.model.replies import Reply
from feedspider.store.acks import Ack
from feedspider.store.activity import Activity
from feedspider.store.leases import Claim
from tests.conftest import wait_for
from tests.store.test_frontier import opened

ADDRESS = "192.0.2.1"
KEEP = Outcome(fate=Fate.KEEP)


def crowd(store, count=20):
    """New domains that all claim one address. Those that are refused are handed back."""
    frontier, view = opened(store, *(f"https://s{n}.org/" for n in range(count)))
    leases, granted = frontier.exchange([], [view], count).leases, []
    claims = [Claim(lease.ticket.lane, lease.ticket.token, "", ADDRESS) for lease in leases]
    frontier.exchange([], [], 0, claims=claims, answer=granted.extend)
    refused = [Ack(lease, KEEP) for lease, has_slot in zip(leases, granted, strict=True) if not has_slot]
    assert frontier.exchange(refused, [view], count).leases == []
    return frontier, view, [lease for lease, has_slot in zip(leases, granted, strict=True) if has_slot]


def answered(lease, status, address=""):
    reply = Reply(lease.job.url, status, failure=Failure.RATE_LIMITED if status == 429 else None, requested=True)
    return Ack(lease, KEEP, pace_after(lease.job, lease.context, reply, 0), address)


def test_an_address_has_eight_slots_and_an_ack_passes_one_on(store):
    frontier, view, leases = crowd(store)
    assert len(leases) == 8
    (following,), _ = frontier.exchange([Ack(leases[0], Outcome(), address=ADDRESS)], [view], 20)
    assert following.ticket.address == ADDRESS


def test_a_slot_rests_for_the_delay(store):
    frontier, view, leases = crowd(store)
    acks = [Ack(lease, Outcome(), Pace(rest=1), ADDRESS) for lease in leases]
    assert frontier.exchange(acks, [view], 20).leases == []
    time.sleep(1.05)
    assert len(frontier.exchange([], [view], 20).leases) == 8


def test_a_dead_workers_slots_run_out_and_every_key_expires(fs):
    store = fs.store()
    frontier, view, _ = crowd(store)
    for kind in ("address", "busy", "line"):
        keys = store.call("KEYS", f"{store.prefix}{kind}:*")
        assert keys and all(store.call("PTTL", key) > 0 for key in keys)
    assert wait_for(lambda: frontier.exchange([], [view], 20).leases)


def test_429s_from_three_domains_hold_their_address(store):
    frontier, view, leases = crowd(store)
    frontier.exchange([answered(lease, 429, ADDRESS) for lease in leases[:2]], [], 0)
    assert ADDRESS not in Activity(store).holds()
    assert frontier.exchange([answered(leases[2], 429, ADDRESS)], [view], 20).leases == []
    assert ADDRESS in Activity(store).holds()


def test_a_platform_that_answers_only_429_is_held_ever_longer(store):
    frontier, view = opened(store, *(f"https://b{n}.blogspot.com/" for n in range(60)))
    leases, holds = frontier.exchange([], [view], 8).leases, store.prefix + "holds"

    def hold_after(*statuses):
        store.call("DEL", holds)
        frontier.exchange([answered(*each) for each in zip(leases, statuses, strict=False)], [], 0)
        return round(float(store.call("ZSCORE", holds, "blogspot.com")) / 1000 - time.time())

    assert [hold_after(429, 429, 429) for _ in range(5)] == [2, 4, 8, 16, 32]
    assert hold_after(200, 429) == 2
