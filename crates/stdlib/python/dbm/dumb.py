"""A mapping of bytes in two plain files: the values in NAME.dat, and a line for each key in NAME.dir."""

import builtins
import os
from ast import literal_eval
from collections.abc import MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__all__ = ["error", "open"]

error = OSError
# Each value starts at a multiple of this, and may grow in place up to the next.
_BLOCK = 512


def _as_bytes(given: Any, role: str) -> bytes:
    if not isinstance(given, str | bytes | bytearray):
        raise TypeError(f"{role} must be bytes or strings")
    return given.encode() if isinstance(given, str) else bytes(given)


def _line(key: bytes, place: tuple[int, int]) -> str:
    return f"{key.decode('latin-1')!r}, {place!r}\n"


class _Database(MutableMapping["Any", bytes]):
    _places: dict[bytes, tuple[int, int]] | None = None
    _is_stale = False

    def __init__(self, path: str, flag: str, mode: int) -> None:
        self._path, self._is_read_only, self._mode = path, flag == "r", mode
        for suffix in (".dat", ".dir") if flag in "cn" else ():
            self._file(suffix, "w" if flag == "n" else "a").close()
        with self._file(".dir", "r") as file:
            entries = [literal_eval(line.lstrip("\xef\xbb\xbf")) for line in file if line.strip()]
        self._places = {key.encode("latin-1"): place for key, place in entries}

    def _file(self, suffix: str, mode: str) -> Any:
        def opener(path: str, flags: int) -> int:
            return os.open(path, flags, self._mode)

        return builtins.open(
            self._path + suffix, mode, encoding=None if "b" in mode else "latin-1", opener=opener
        )

    def _index(self, changes: bool = False) -> dict[bytes, tuple[int, int]]:
        if self._places is None:
            raise error("DBM object has already been closed")
        if changes and self._is_read_only:
            raise error("The database is opened for reading only")
        return self._places

    def __getitem__(self, key: Any) -> Any:
        start, size = self._index()[key.encode() if isinstance(key, str) else key]
        with self._file(".dat", "rb") as file:
            file.seek(start)
            if start + size > os.fstat(file.fileno()).st_size:
                raise error("the data file is cut short")
            return file.read(size)

    def __setitem__(self, key: Any, value: Any) -> None:
        places, key, value = self._index(True), _as_bytes(key, "keys"), _as_bytes(value, "values")
        start, size = places.get(key, (0, -1))
        with self._file(".dat", "rb+") as file:
            if size < 0 or len(value) > size + -size % _BLOCK:
                start = (end := file.seek(0, os.SEEK_END)) + -end % _BLOCK
                file.write(bytes(start - end))
            file.seek(start)
            file.write(value)
        # A later line for a key overrides an earlier one, so nothing is lost if the index is never tidied.
        with self._file(".dir", "a") as file:
            file.write(_line(key, (start, len(value))))
        places[key], self._is_stale = (start, len(value)), self._is_stale or size >= 0

    def __delitem__(self, key: Any) -> None:
        del self._index(True)[key.encode() if isinstance(key, str) else key]
        self._is_stale = True
        self.sync()

    def __contains__(self, key: Any) -> bool:
        return (key.encode() if isinstance(key, str) else key) in self._index()

    def __iter__(self) -> Any:
        return iter(self._index())

    def __len__(self) -> int:
        return len(self._index())

    def keys(self) -> Any:
        """A list of the keys."""
        return [*self._index()]

    def items(self) -> Any:
        """A list of the keys with their values."""
        return [(key, self[key]) for key in self]

    def sync(self) -> None:
        """Rewrites the index, without the lines that no longer hold."""
        if self._is_stale:
            with self._file(".bak", "w") as file:
                file.writelines(_line(*entry) for entry in self._index().items())
            os.replace(self._path + ".bak", self._path + ".dir")
            self._is_stale = False

    def close(self) -> None:
        """Finishes with the files."""
        try:
            self.sync()
        finally:
            self._places, self._is_stale = None, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


def open(file: Any, flag: str = "c", mode: int = 0o666) -> _Database:
    """Opens files to read ("r"), to write ("w"), to write or create ("c"), or anew ("n")."""
    if flag not in ("r", "w", "c", "n"):
        raise ValueError("Flag must be one of 'r', 'w', 'c', or 'n'")
    return _Database(os.fsdecode(file), flag, mode)
