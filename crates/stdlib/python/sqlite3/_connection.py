"""Connections: transactions, callbacks and settings. Queries are in the native base class."""

import _sqlite3
import os
import sys
from _sqlite3 import OperationalError, ProgrammingError

from ._codes import CONSTANTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LEGACY_TRANSACTION_CONTROL = -1
_LEVELS = ("", "DEFERRED", "IMMEDIATE", "EXCLUSIVE")
_OPTIONS = (
    "timeout",
    "detect_types",
    "isolation_level",
    "check_same_thread",
    "factory",
    "cached_statements",
    "uri",
)


def _warn(
    message: str, category: type[Warning] = DeprecationWarning, depth: int = 3, source: Any = None
) -> None:
    import warnings

    warnings.warn(message, category, stacklevel=depth, source=source)


def _named(function: str, args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    """The options after the database, all by name."""
    if len(args) > len(_OPTIONS) or kwargs.keys() & _OPTIONS[: len(args)]:
        raise TypeError(f"{function}() got too many arguments")
    if args:
        names = ", ".join(map(repr, _OPTIONS[:-1]))
        _warn(
            f"Passing more than 1 positional argument to {function}() is deprecated. Parameters {names} and "
            "'uri' will become keyword-only parameters in Python 3.15.",
            depth=4,
        )
    return dict(zip(_OPTIONS, args, strict=False)) | kwargs


def connect(database: Any, *args: Any, **kwargs: Any) -> Any:
    """Opens a database: a file, or ":memory:". The options are those of `Connection`, and `factory`."""
    options = _named("sqlite3.connect", args, kwargs)
    return options.get("factory", Connection)(database, *args, **kwargs)


def _level(level: Any) -> Any:
    if level is not None and not isinstance(level, str):
        raise TypeError("isolation_level must be str or None")
    if level is not None and str.upper(level) not in _LEVELS:
        raise ValueError("isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'")
    return level and str.upper(level)


def _mode(mode: Any) -> Any:
    if not (isinstance(mode, bool) or (isinstance(mode, int) and mode == LEGACY_TRANSACTION_CONTROL)):
        raise ValueError("autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL")
    return mode


class Connection(_sqlite3.Connection):
    """An open database."""

    Warning, Error, InterfaceError = _sqlite3.Warning, _sqlite3.Error, _sqlite3.InterfaceError
    DatabaseError, DataError, OperationalError = _sqlite3.DatabaseError, _sqlite3.DataError, OperationalError
    IntegrityError, InternalError = _sqlite3.IntegrityError, _sqlite3.InternalError
    ProgrammingError, NotSupportedError = ProgrammingError, _sqlite3.NotSupportedError

    def __init__(self, database: Any, *args: Any, **kwargs: Any) -> None:
        self.__open(database, **_named("_sqlite3.Connection", args, kwargs))

    def __open(
        self,
        database: Any,
        timeout: float = 5.0,
        detect_types: int = 0,
        isolation_level: str | None = "",
        check_same_thread: bool = True,
        factory: Any = None,
        cached_statements: int = 128,
        uri: bool = False,
        autocommit: Any = LEGACY_TRANSACTION_CONTROL,
    ) -> None:
        self.__level, self.__mode = _level(isolation_level), _mode(autocommit)
        self.__numbers: dict[Any, int] = {}
        sys.audit("sqlite3.connect", database)
        _sqlite3.open(
            self, os.fsencode(database), uri, timeout, detect_types, cached_statements, check_same_thread
        )
        sys.audit("sqlite3.connect/handle", self)
        self.autocommit = autocommit

    def __del__(self) -> None:
        if _sqlite3.is_open(self):
            try:
                _warn(f"unclosed database in {self!r}", ResourceWarning, source=self)
            finally:
                _sqlite3.close(self, False)

    def __reduce__(self) -> Any:
        raise TypeError(f"cannot pickle {type(self).__name__!r} object")

    def close(self) -> None:
        """Closes the database. What has not been committed is lost."""
        if _sqlite3.is_open(self) and self.__mode is False and self.in_transaction:
            _sqlite3.run(self, "ROLLBACK")
        _sqlite3.close(self, True)

    def __apply(self) -> None:
        is_legacy = self.__mode == LEGACY_TRANSACTION_CONTROL
        begins = is_legacy and self.__level is not None
        _sqlite3.control_transactions(self, is_legacy, f"BEGIN {self.__level}" if begins else None)

    @property
    def autocommit(self) -> Any:
        """True if only the SQL opens a transaction, False if one is always open, or the legacy mode."""
        _sqlite3.check(self)
        return self.__mode

    @autocommit.setter
    def autocommit(self, mode: Any) -> None:
        _sqlite3.check(self)
        self.__mode = _mode(mode)
        self.__apply()
        if mode is self.in_transaction:
            _sqlite3.run(self, "COMMIT" if mode else "BEGIN")

    @property
    def isolation_level(self) -> Any:
        """In the legacy mode, the kind of transaction that a change opens, or None for none."""
        _ = self.in_transaction  # That refuses a closed connection.
        return self.__level

    @isolation_level.setter
    def isolation_level(self, level: str | None) -> None:
        self.__level = _level(level)
        self.__apply()
        if level is None:
            self.__end("COMMIT")

    @isolation_level.deleter
    def isolation_level(self) -> None:
        raise AttributeError("cannot delete attribute")

    def __end(self, sql: str) -> None:
        _sqlite3.check(self)
        if self.__mode is not True and self.in_transaction:
            _sqlite3.run(self, sql)
        if self.__mode is False:
            _sqlite3.run(self, "BEGIN")

    def commit(self) -> None:
        """Makes the open transaction's changes last."""
        self.__end("COMMIT")

    def rollback(self) -> None:
        """Undoes the open transaction's changes."""
        self.__end("ROLLBACK")

    def __enter__(self) -> Any:
        _ = self.in_transaction
        return self

    def __exit__(self, kind: object, error: object, trace: object, /) -> None:
        try:
            self.__end("COMMIT" if kind is None else "ROLLBACK")
        except BaseException:
            if kind is None:
                self.__end("ROLLBACK")
            raise

    def __call__(self, *sql: str) -> Any:
        """Compiles a statement, which checks it."""
        _sqlite3.check(self)
        return _sqlite3.compile(self, *sql)

    def interrupt(self) -> None:
        """Stops the query that is running, from any thread."""
        _ = self.in_transaction
        _sqlite3.interrupt(self)

    def __define(self, kind: str, name: str, arity: int, callback: Any) -> None:
        most = self.getlimit(CONSTANTS["SQLITE_LIMIT_FUNCTION_ARG"])
        if not isinstance(name, str):
            raise TypeError(f"the name must be str, not {type(name).__name__}")
        if not -1 <= arity <= most:
            parameter = {"aggregate": "n_arg", "window": "num_params"}.get(kind, "narg")
            raise ProgrammingError(f"'{parameter}' must be between -1 and {most}, not {arity}")
        key = str.encode(name).lower(), arity, kind == "collation"
        _sqlite3.define(
            self, kind, name, arity, self.__numbers.setdefault(key, len(self.__numbers)), callback
        )

    def create_function(self, name: str, narg: int, func: Any, *, deterministic: bool = False) -> None:
        """Gives SQL a function of `narg` arguments, or of any number for -1. None removes it."""
        self.__define("pure function" if deterministic else "function", name, narg, func)

    def create_aggregate(self, name: str, n_arg: int, aggregate_class: Any) -> None:
        """Gives SQL an aggregate: a class with `step` and `finalize`."""
        self.__define("aggregate", name, n_arg, aggregate_class)

    def create_window_function(self, name: str, num_params: int, aggregate_class: Any, /) -> None:
        """Gives SQL a window function: an aggregate that also has `value` and `inverse`."""
        self.__define("window", name, num_params, aggregate_class)

    def create_collation(self, name: str, callback: Any, /) -> None:
        """Gives SQL an order: a function of two strings that is negative, zero or positive."""
        if callback is not None and not callable(callback):
            raise TypeError("parameter must be callable")
        self.__define("collation", name, 2, callback)

    def set_authorizer(self, authorizer_callback: Any) -> None:
        """Sets what is asked about each access as a statement is compiled."""
        _sqlite3.set_authorizer(self, authorizer_callback)

    def set_progress_handler(self, progress_handler: Any, n: int) -> None:
        """Sets what is called every `n` instructions. A true result stops the query."""
        _sqlite3.set_progress_handler(self, progress_handler, n)

    def set_trace_callback(self, trace_callback: Any) -> None:
        """Sets what is told each statement that runs."""
        _sqlite3.set_trace_callback(self, trace_callback)

    def setlimit(self, category: int, limit: int, /) -> Any:
        """Lowers or restores one of SQLite's limits, and returns what it was."""
        if (old := _sqlite3.limit(self, category, limit)) < 0:
            raise ProgrammingError("'category' is out of bounds")
        return old

    def getlimit(self, category: int, /) -> Any:
        """One of SQLite's limits."""
        return Connection.setlimit(self, category, -1)

    def __switch(self, op: int, new: int) -> Any:
        if (state := _sqlite3.switch(self, op, new)) is None:
            raise ValueError(f"unknown config 'op': {op}")
        return state

    def getconfig(self, op: int, /) -> Any:
        """Whether one of SQLite's switches is on."""
        return self.__switch(op, -1)

    def setconfig(self, op: int, enable: bool = True, /) -> None:
        """Sets one of SQLite's switches."""
        if self.__switch(op, bool(enable)) != bool(enable):
            raise OperationalError("Unable to set config")

    def serialize(self, *, name: str = "main") -> Any:
        """The bytes that a database's file would have."""
        if (data := _sqlite3.serialize(self, name)) is None:
            raise OperationalError(f"unable to serialize {name!r}")
        return data

    def deserialize(self, data: Any, /, *, name: str = "main") -> None:
        """Replaces a database with one in memory that starts as these bytes."""
        _sqlite3.deserialize(self, data, name)

    def backup(
        self, target: Any, *, pages: int = -1, progress: Any = None, name: str = "main", sleep: float = 0.25
    ) -> None:
        """Copies a database over another, `pages` at a time, telling `progress` after each step."""
        import time

        if target is self:
            raise ValueError("target cannot be the same connection instance")
        if progress is not None and not callable(progress):
            raise TypeError("progress argument must be a callable")

        def between(status: int, left: int, total: int) -> None:
            if progress is not None:
                progress(status, left, total)
            if status in (CONSTANTS["SQLITE_BUSY"], CONSTANTS["SQLITE_LOCKED"]):
                time.sleep(sleep)

        _sqlite3.backup(self, target, name, pages or -1, between)

    def blobopen(
        self, table: str, column: str, rowid: int, /, *, readonly: bool = False, name: str = "main"
    ) -> Any:
        """Opens one stored value as a file."""
        from ._blob import open_blob

        return open_blob(self, name, table, column, rowid, not readonly)

    def iterdump(self, *, filter: str | None = None) -> Any:
        """Yields the SQL that would make the database again, or the objects whose names are LIKE `filter`."""
        from ._dump import statements

        _sqlite3.check(self)
        return statements(self, "%" if filter is None else filter)
