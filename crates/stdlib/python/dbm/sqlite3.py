"""A mapping of bytes in one table of SQLite."""

import os
from collections.abc import MutableMapping
from pathlib import Path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MODES = {"r": "ro", "w": "rw", "c": "rwc", "n": "rwc"}


class error(OSError):
    """The file cannot be used that way."""


class _Database(MutableMapping["Any", bytes]):
    def __init__(self, path: Path, flag: str) -> None:
        import sqlite3

        self._failure: Any = sqlite3.Error
        try:
            self._connection: Any = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode={_MODES[flag]}", autocommit=True, uri=True
            )
        except sqlite3.Error as cause:
            raise error(str(cause)) from None
        if flag != "r":
            self._run("PRAGMA journal_mode = wal")
            self._run("CREATE TABLE IF NOT EXISTS Dict (key BLOB UNIQUE NOT NULL, value BLOB NOT NULL)")

    def _run(self, sql: str, *values: Any) -> Any:
        if not self._connection:
            raise error("DBM object has already been closed")
        try:
            return self._connection.execute(sql.replace("?", "CAST(? AS BLOB)"), values).fetchall()
        except self._failure as cause:
            raise error(str(cause)) from None

    def __len__(self) -> Any:
        return self._run("SELECT count(*) FROM Dict")[0][0]

    def __iter__(self) -> Any:
        return iter(self.keys())

    def keys(self) -> Any:
        return [key for (key,) in self._run("SELECT key FROM Dict")]

    def __getitem__(self, key: Any) -> Any:
        for (value,) in self._run("SELECT value FROM Dict WHERE key = ?", key):
            return value
        raise KeyError(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._run("REPLACE INTO Dict VALUES (?, ?)", key, value)

    def __delitem__(self, key: Any) -> None:
        if not self._run("DELETE FROM Dict WHERE key = ? RETURNING 1", key):
            raise KeyError(key)

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


def open(filename: Any, /, flag: str = "r", mode: int = 0o666) -> Any:
    """Opens a file. The flags are those of `dbm.open`."""
    if flag not in _MODES:
        raise ValueError(f"Flag must be one of 'r', 'w', 'c', or 'n', not {flag!r}")
    path = Path(os.fsdecode(filename))
    if flag == "n":
        path.unlink(missing_ok=True)
    if flag in "cn" and not path.exists():
        path.touch(mode)
    return _Database(path, flag)
