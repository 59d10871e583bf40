def seed(direct, names, host, count):
    names.otherwise = "127.0.0.1"
    direct("seed " + " ".join(host.url(f"s{n}.org") for n in range(count)))


def test_two_workers_together_send_an_address_eight_requests_at_once(direct, names, host):
    host.latency = 0.2
    seed(direct, names, host, 40)
    for crawl in [direct.start("crawl org -a max_pages=1") for _ in range(2)]:
        assert crawl.wait(60) == 0
    assert max(visit.at_once for visit in host.visits) == 8
    assert len(direct.feeds()) == 40


def test_an_address_gets_eight_requests_in_each_delay(direct, names, host):
    seed(direct, names, host, 40)
    direct("crawl org -s DOWNLOAD_DELAY=0.5 -s CLOSESPIDER_TIMEOUT=4")
    times = [visit.time for visit in host.visits]
    assert len(times) > 8 and min(ninth - first for first, ninth in zip(times, times[8:], strict=False)) > 0.49


def test_an_address_whose_domains_answer_429_is_held(direct, names, host):
    host.status = 429
    seed(direct, names, host, 100)
    direct("crawl org -s DOWNLOAD_DELAY=1 -s CLOSESPIDER_TIMEOUT=5")
    assert 3 <= len(host.visits) <= 16
