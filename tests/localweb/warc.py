"""Archives to import."""

import gzip
import io
import zipfile


def record(url, body, date="2019-05-01T00:00:00Z", headers="Content-Type: text/html"):
    block = f"HTTP/1.1 200 OK\r\n{headers}\r\n\r\n".encode() + (body.encode() if isinstance(body, str) else body)
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def gzipped(records):
    return b"".join(gzip.compress(each, 6) for each in records)


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return file.getvalue()
