"""Files that map bytes to bytes. New ones are SQLite databases, as CPython makes by default."""

import builtins
import os

from . import sqlite3

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["error", "open", "whichdb"]

error = (sqlite3.error, OSError)


def whichdb(filename: Any) -> str | None:
    """The module that can open a file: empty if it is unknown, and None if there is no file."""
    try:
        with builtins.open(filename, "rb") as file:
            return "dbm.sqlite3" if file.read(16) == b"SQLite format 3\0" else ""
    except OSError:
        return "dbm.dumb" if os.path.exists(os.fsdecode(filename) + ".dir") else None


def open(file: Any, flag: str = "r", mode: int = 0o666) -> Any:
    """Opens a file to read ("r"), to write ("w"), to write or create ("c"), or anew ("n")."""
    kind = None if flag == "n" else whichdb(file)
    if kind is None and flag in ("r", "w"):
        raise sqlite3.error("db file doesn't exist; use 'c' or 'n' flag to create a new db")
    if kind == "dbm.dumb":
        return __import__(kind, fromlist=["open"]).open(file, flag, mode)
    if kind == "":
        raise sqlite3.error("db type could not be determined")
    return sqlite3.open(file, flag, mode)
