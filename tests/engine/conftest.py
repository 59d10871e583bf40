import pytest

from tests.localweb.names import Host, Names


@pytest.fixture
def names():
    yield (server := Names({}))
    server.stop()


@pytest.fixture
def host():
    yield (server := Host())
    server.stop()


@pytest.fixture
def direct(fs, names):
    """The product with no proxy, so that it looks names up itself."""
    fs.env = {name: value for name, value in fs.env.items() if not name.lower().endswith("_proxy")}
    fs.env |= {"FEEDSPIDER_DNS_SERVERS": names.address, "FEEDSPIDER_ALLOWED_NETWORKS": "127.0.0.1/32"}
    return fs
