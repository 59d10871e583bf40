"""How far the import of each archive has come."""

from feedspider.store.connection import Store

DONE = 2**62
_KEPT_SECONDS = 90 * 86400


class ImportProgress:
    def __init__(self, store: Store, fingerprint: str) -> None:
        self._store, self._key = store, f"{store.prefix}import:{fingerprint}"

    def has_begun(self) -> bool:
        return bool(self._store.call("EXISTS", self._key))

    def offset(self, stream: str) -> int:
        """That of the last record taken in, or DONE; -1 if none has been."""
        return int(self._store.call("HGET", self._key, stream) or -1)

    def note(self, stream: str, offset: int) -> None:
        self._store.batch([("HSET", self._key, stream, offset), ("EXPIRE", self._key, _KEPT_SECONDS)])

    def forget(self) -> None:
        self._store.call("DEL", self._key)
