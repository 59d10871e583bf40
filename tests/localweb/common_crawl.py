"""A stand-in for Common Crawl: an index in the real layout, served by byte ranges."""

import gzip
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from feedspider.store.queues import decode_queued

CRAWL = "CC-MAIN-2025-47"
INDEX = f"/cc-index/collections/{CRAWL}/indexes/"


def line(url, mime="text/html", **fields):
    host, _, path = url.partition("://")[2].partition("/")
    name, colon, port = re.sub(r"^www\d*\.", "", host).partition(":")
    key = ",".join(reversed(name.split("."))) + colon + port + ")/" + path.lower()
    values = {"url": url, "mime": mime, "mime-detected": mime, "status": "200"} | fields
    return f"{key} 20251107120000 {json.dumps(values)}\n".encode()


def index_files(lines, per_block=3000, blocks_per_file=100):
    lines, files, table = sorted(lines), {}, []
    for number, start in enumerate(range(0, len(lines), per_block)):
        name = f"cdx-{number // blocks_per_file:05}.gz"
        file, block = (
            files.setdefault(INDEX + name, bytearray()),
            gzip.compress(b"".join(lines[start : start + per_block]), 1),
        )
        table.append(lines[start].partition(b" {")[0] + f"\t{name}\t{len(file)}\t{len(block)}\t{number + 1}\n".encode())
        file += block
    crawls = [{"id": CRAWL}, {"id": "CC-MAIN-2025-43"}]
    return files | {INDEX + "cluster.idx": b"".join(table), "/collinfo.json": json.dumps(crawls).encode()}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, body, headers = self.server, b"", {}
        server.requests.append((time.monotonic(), self.path))
        status = server.faults.get(len(server.requests)) or (200 if self.path in server.files else 404)
        if status == 200:
            body = server.files[self.path]
            if server.has_ranges and (asked := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))):
                start, size = int(asked[1]), len(body)
                status, body = 206, body[start : int(asked[2]) + 1]
                headers["Content-Range"] = f"bytes {start}-{start + len(body) - 1}/{size}"
        server.sent += len(body)
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.requests, self.sent, self.has_ranges = files, [], 0, True
        self.faults = {}  # a status, by the number of the request
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def environment(self):
        return {
            "FEEDSPIDER_COMMON_CRAWL_URL": f"http://127.0.0.1:{self.server_port}",
            "FEEDSPIDER_ALLOWED_NETWORKS": "127.0.0.1/32",
            "no_proxy": "127.0.0.1",
        }

    def stop(self):
        self.shutdown()
        self.server_close()


def queued(store):
    """The sites that are seeds, and the addresses of the candidates."""

    def keys(pattern):
        return {key.decode() for page in store.scan("SCAN", match=store.prefix + pattern) for key in page}

    jobs = store.batch([("ZRANGE", key, 0, -1) for key in keys("queue:duty *")])
    sites = {key.removeprefix(store.prefix + "seeds:") for key in keys("seeds:*")}
    return sites, {decode_queued(job).job.url for queue in jobs for job in queue}
