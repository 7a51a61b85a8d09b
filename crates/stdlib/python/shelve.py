"""Dicts of objects that last, as pickles in a `dbm` file."""

import pickle
from collections.abc import MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DbfilenameShelf", "Shelf", "open"]


class Shelf(MutableMapping[str, "Any"]):
    """Objects by text keys, in a mapping of bytes. With `writeback`, changes within them are saved too."""

    dict: Any = None

    def __init__(
        self, dict: Any, protocol: int | None = None, writeback: bool = False, keyencoding: str = "utf-8"
    ) -> None:
        self.dict, self._protocol, self.writeback, self.keyencoding = dict, protocol, writeback, keyencoding
        self.cache: Any = {}

    def _store(self) -> Any:
        if self.dict is None:
            raise ValueError("invalid operation on closed shelf")
        return self.dict

    def __len__(self) -> int:
        return len(self._store())

    def __iter__(self) -> Any:
        return (key.decode(self.keyencoding) for key in self._store().keys())  # noqa: SIM118

    def __contains__(self, key: Any) -> bool:
        return key.encode(self.keyencoding) in self._store()

    def __getitem__(self, key: str) -> Any:
        if key in self.cache:
            return self.cache[key]
        value = pickle.loads(self._store()[key.encode(self.keyencoding)])
        return self.cache.setdefault(key, value) if self.writeback else value

    def _save(self, key: str, value: Any) -> None:
        self._store()[key.encode(self.keyencoding)] = pickle.dumps(value, self._protocol)

    def __setitem__(self, key: str, value: Any) -> None:
        self._save(key, value)
        if self.writeback:
            self.cache[key] = value

    def __delitem__(self, key: str) -> None:
        del self._store()[key.encode(self.keyencoding)]
        self.cache.pop(key, None)

    def sync(self) -> None:
        """Saves the objects that `writeback` has kept, and forgets them."""
        for key, value in self.cache.items():
            self._save(key, value)
        self.cache = {}
        if hasattr(self.dict, "sync"):
            self.dict.sync()

    def close(self) -> None:
        """Saves what is due, and closes the file."""
        try:
            if self.dict is not None:
                self.sync()
        finally:
            store, self.dict = self.dict, None
            if hasattr(store, "close"):
                store.close()

    __del__ = close

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


class DbfilenameShelf(Shelf):
    """A shelf in a file."""

    def __init__(
        self, filename: Any, flag: Any = "c", protocol: int | None = None, writeback: bool = False
    ) -> None:
        import dbm

        super().__init__(dbm.open(filename, flag), protocol, writeback)  # noqa: SIM115


def open(
    filename: Any, flag: str = "c", protocol: int | None = None, writeback: bool = False
) -> DbfilenameShelf:
    """Opens a shelf. The flags are those of `dbm.open`."""
    return DbfilenameShelf(filename, flag, protocol, writeback)
