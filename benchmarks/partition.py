"""Two workers in network namespaces of their own, with one Redis over TCP. Needs Linux, root and `ip`."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import redis

from benchmarks.measure import installation, until
from benchmarks.workers import endless_web, write_sites
from feedspider.store.embedded import server_binary

HUB, SITES, PAGES = "10.213.0.1", 60, 20


def ip(line):
    subprocess.run(["ip", *line.split()], check=True)


@contextmanager
def namespace(number):
    """Yields what runs a command inside. The namespace lasts as long as the process that holds it."""
    holder = subprocess.Popen(["unshare", "--net", "sleep", "3000"])
    until(lambda: os.readlink(f"/proc/{holder.pid}/ns/net") != os.readlink("/proc/self/ns/net"), 5)  # noqa: PTH115
    inside = ["nsenter", "--net", "--target", str(holder.pid)]
    ip(f"link add host{number} type veth peer name eth0 netns {holder.pid}")
    ip(f"link set host{number} master hub up")
    for line in (f"addr add 10.213.0.{number + 2}/24 dev eth0", "link set eth0 up"):
        subprocess.run([*inside, "ip", *line.split()], check=True)
    try:
        yield inside
    finally:
        holder.kill()


def crawl(workers, disturb):
    web = endless_web(10, HUB)
    with installation() as product:
        options = f"--bind {HUB} --port 6379 --requirepass word --appendonly yes --dir {product.folder}"
        server = subprocess.Popen([server_binary(), *options.split()], stdout=subprocess.DEVNULL)
        product.env |= web.environment() | {"REDIS_URL": f"redis://:word@{HUB}"}
        write_sites(product, SITES)
        time.sleep(0.5)
        product.cost("seed sites.txt")
        running = [
            product.start(f"worker --thorough --max-pages {PAGES} -s FEEDSPIDER_BATCH=20", inside) for inside in workers
        ]
        try:
            # A worker that is cut off while it is still starting ends with an error.
            with redis.Redis(HUB, password="word") as client:
                until(lambda: len(web.log) > 30 and client.hlen("feedspider:workers") == len(workers), 60)
            disturb(web)
            until(lambda: len(set(web.urls())) >= SITES * (PAGES + 1), 300)
            time.sleep(3)
            product.cost("export --everything -o feeds.txt")
            product.cost("export --sites -o sites.txt")
            catalogue = [(product.folder / name).read_text() for name in ("feeds.txt", "sites.txt")]
            return catalogue, len(web.hits()) - len(set(web.urls())), all(worker.poll() is None for worker in running)
        finally:
            for process in (*running, server):
                process.kill()
            web.stop()


def cut_one_off(web):
    ip("link set host0 nomaster")
    time.sleep(60)
    ip("link set host0 master hub")


def take_the_web_away(web):
    web.stop()
    time.sleep(600)
    web.start()


def main():
    for line in ("link set lo up", "link add hub type bridge", f"addr add {HUB}/24 dev hub", "link set hub up"):
        ip(line)
    with namespace(0) as one, namespace(1) as other:
        expected = crawl([one, other], lambda web: None)[0]
        for name, fault in (
            ("one worker cut off for a minute", cut_one_off),
            ("the web gone for ten minutes", take_the_web_away),
        ):
            catalogue, repeats, alive = crawl([one, other], fault)
            same = "the same as" if catalogue == expected else "NOT the same as"
            print(f"{name}: results {same} undisturbed; {repeats} requests repeated; workers alive: {alive}")


def run():
    """In a namespace with no way out, so that its addresses cannot clash with real ones."""
    command = ["unshare", "--net", sys.executable, "-m", "benchmarks.partition"]
    yield from subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


if __name__ == "__main__":
    main()
