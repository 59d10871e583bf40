import gzip
from itertools import pairwise

import pytest

from feedspider.actions.index_search import extents_for
from feedspider.decide.index_keys import KeyRuns
from feedspider.model.replies import Reply
from feedspider.net.ranges import TRIES, Part, wait_after
from feedspider.read.archives.cdx import BadIndex, blocks_in
from tests.conftest import wait_for
from tests.localweb.common_crawl import CRAWL, INDEX, StandIn, index_files, line, queued

RSS = "application/rss+xml"


@pytest.fixture
def serve(fs):
    server = StandIn({})
    fs.env |= server.environment()

    def with_index(lines, *layout):
        server.files = index_files(lines, *layout)
        return server

    yield with_index
    server.stop()


def test_a_group_is_queued_exactly_through_throttling_and_a_kill(fs, store, serve):
    members = {"nasa.gov", "www2.nasa.gov", "a.gov:8080", "gov.uk", "x.gouv.fr", "canada.ca", "dot.state.tx.us"}
    others = {"a.google", "a.go.it", "canada-post.ca", "gov.com", "a.govt.uk.com"}
    lines = [line(f"https://{host}/{path}") for host in members | others for path in "ab"]
    lines += [line(f"https://{path}", RSS) for path in ("nasa.gov/feed", "nasa.gov/comments/feed/", "gov.com/feed")]
    server = serve([*lines, line("https://nasa.gov/old", RSS, status="404"), b"gov,nasa)/x 2025 {\n"], 15, 1)
    server.faults = {5: 503, 6: 429}
    process = fs.start("seed --common-crawl --group gov")
    wait_for(lambda: len(server.requests) == 5)
    process.kill()
    assert "of the index to download" in process.communicate()[1]
    assert "Going on" in fs("seed --common-crawl --group gov").stderr
    assert queued(store) == (members, {"https://nasa.gov/feed"})
    assert [path for _, path in server.requests[4:]] == [INDEX + "cdx-00001.gz"] * 3
    gaps = [later[0] - earlier[0] for earlier, later in pairwise(server.requests)]
    assert min(gaps[:4]) >= 0.55
    assert gaps[-1] >= 1


def test_named_domains_are_taken_up_to_the_limit_and_as_there_is_room(fs, store, serve):
    serve([line(f"http://{host}.org/{path}") for host in ("a.x", "b.x", "c.x", "d.x", "x-y") for path in "ab"])
    command = f"seed --common-crawl {CRAWL} x.org"
    assert "Stopped at --limit" in fs(command + " --limit 1").stderr
    assert queued(store)[0] == {"a.x.org"}
    assert "FEEDSPIDER_MAX_LINKS" in fs(command + " -s FEEDSPIDER_MAX_LINKS=4").stderr
    assert queued(store)[0] == {"a.x.org", "b.x.org", "c.x.org"}
    assert "1 site and" in fs(command).stderr


def test_the_feeds_of_a_closed_platform_are_read_from_the_archive(fs, store, serve):
    url = "https://a.typepad.com/blog/rss.xml"
    body = "<rss version='2.0'><channel><title>Gone</title><item><title>A</title></item></channel></rss>"
    answer = f"HTTP/1.1 200 OK\r\nContent-Type: {RSS}\r\n\r\n{body}"
    record = gzip.compress(
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2025-01-20T00:00:00Z\r\n"
        f"Content-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(answer)}\r\n\r\n{answer}\r\n\r\n".encode()
    )
    good = line(url, RSS, filename="a.warc.gz", offset="9", length=str(len(record)))
    damaged = line("https://b.typepad.com/rss.xml", RSS, filename="a.warc.gz", offset="0", length="9")
    serve([good, damaged, line("https://a.typepad.com/")]).files["/a.warc.gz"] = b"x" * 9 + record
    assert "1 capture unreadable" in fs(f"seed --common-crawl {CRAWL} --group typepad").stderr
    assert fs.feeds("--status archived")[url]["title"] == "Gone"
    assert queued(store) == (set(), set())


def test_wrong_calls_and_wrong_servers_get_a_line(fs, serve):
    server = serve([line("http://a.org/")])
    assert "no suffix or platform" in fs("seed --common-crawl --group news", status=2).stderr
    assert "no crawl's ID" in fs("seed --common-crawl 2025-47 --group gov", status=2).stderr
    assert "no index of" in fs("seed --common-crawl CC-MAIN-1999-01 a.org", status=1).stderr
    guarded = "seed --common-crawl a.org -s FEEDSPIDER_ALLOWED_NETWORKS=127.0.0.2/32"
    assert "outside the allowed" in fs(guarded, status=1).stderr
    server.has_ranges = False
    assert "byte ranges" in fs(f"seed --common-crawl {CRAWL} a.org", status=1).stderr


@pytest.mark.parametrize("domain", ["a.com", "h00000.org", "h04000.org", "h09999.org", "org", "zz.zz"])
def test_bisecting_finds_every_line_and_reads_little(domain):
    lines = [line(f"http://h{number:05}.org/{'p' * (3000 if number % 50 == 0 else 1)}") for number in range(10_000)]
    files, runs, lengths = index_files(lines, 5), KeyRuns([domain]), []
    table = files[INDEX + "cluster.idx"]

    def read(offset, length):
        lengths.append(len(body := table[offset : offset + length]))
        return Part(body, len(table))

    packed = b"".join(files[INDEX + name][start : start + size] for name, start, size in extents_for(runs, read))
    found = [text + b"\n" for _, block in blocks_in(packed, "") for text in block]
    wanted = [text for text in lines if runs.touch(text, text)]
    assert set(wanted) <= set(found)
    assert len(found) <= len(wanted) + 10
    assert domain == "org" or sum(lengths) < len(table) / 5


def test_a_block_that_is_cut_short_is_refused():
    with pytest.raises(BadIndex):
        list(blocks_in(gzip.compress(b"line\n")[:-3], "cdx-00000.gz"))


@pytest.mark.parametrize("status", [403, 429, 500, 503])
def test_waits_double_up_to_a_minute_and_then_end(status):
    assert [wait_after(Reply("", status), tries) for tries in (1, 2, 3, 8, TRIES)] == [1, 2, 4, 60, None]
    assert wait_after(Reply("", status, wait=90), 1) == 90
