"""Open a store: check the server, and bring the format up to date."""

import time

from feedspider.config import Config
from feedspider.errors import FeedspiderError
from feedspider.store.connection import Store, StoreLoading
from feedspider.store.groups import GroupTable
from feedspider.store.packing import FORMAT

_LOADING_SECONDS = 600


def open_store(config: Config) -> Store:
    store = Store(config)
    _wait_until_loaded(store)
    _check_server(store)
    _check_format(store)
    store.groups = GroupTable(store)
    return store


def _wait_until_loaded(store: Store) -> None:
    deadline = time.monotonic() + _LOADING_SECONDS
    while time.monotonic() < deadline:
        try:
            store.call("EXISTS", store.prefix + "meta")  # INFO would tell too, but may be barred
            return
        except StoreLoading:
            time.sleep(0.1)


def _check_server(store: Store) -> None:
    """As far as it tells."""
    info = store.info()
    if "redis_version" in info and int(info["redis_version"].partition(".")[0]) < 7:
        raise FeedspiderError(f"{store.where} is version {info['redis_version']}; 7.0 or later is needed")
    if info.get("maxmemory", "0") != "0" and info.get("maxmemory_policy", "").startswith("allkeys"):
        raise FeedspiderError(f"{store.where} would evict the catalogue; set its maxmemory-policy to noeviction")


def _check_format(store: Store) -> None:
    version, step = store.call("HMGET", store.prefix + "meta", "format", "migration_step")
    if version is None:
        store.call("HSETNX", store.prefix + "meta", "format", FORMAT)
    elif int(version) > FORMAT:
        raise FeedspiderError(
            f"{store.where} has format {int(version)}, and this feedspider reads up to {FORMAT}: upgrade it"
        )
    elif int(version) < FORMAT or step is not None:
        from feedspider.store.migration.steps import Migration  # needed once in a store's life

        Migration(store).run()
