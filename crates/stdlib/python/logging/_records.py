"""Levels, and the record of one event."""

import logging
import os
import sys
import time
from _asyncio import _get_running_loop
from _thread import RLock, get_ident
from functools import lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = range(0, 60, 10)
WARN, FATAL = WARNING, CRITICAL

# Packages reach for this lock, these two tables and `_checkLevel` by name.
_lock: Any = RLock()
_nameToLevel = {"CRITICAL": CRITICAL, "FATAL": FATAL, "ERROR": ERROR, "WARN": WARN, "WARNING": WARNING}
_nameToLevel |= {"INFO": INFO, "DEBUG": DEBUG, "NOTSET": NOTSET}
_levelToName = {level: name for name, level in _nameToLevel.items() if name != "FATAL"}


def _now() -> int:
    try:
        return time.time_ns()
    except PermissionError:
        return 0  # A script that has no clock can still log.


_STARTED = _now()


def addLevelName(level: int, levelName: str) -> None:
    """Names a level."""
    _levelToName[level], _nameToLevel[levelName] = levelName, level


def getLevelName(level: Any) -> Any:
    """The name of a level's number, or the number for its name."""
    if (name := _levelToName.get(level)) is not None:
        return name
    return _nameToLevel.get(level, f"Level {level}")


def getLevelNamesMapping() -> dict[str, int]:
    """Every level's number, by name."""
    return dict(_nameToLevel)


def _checkLevel(level: Any) -> Any:
    if isinstance(level, int):
        return level
    if not isinstance(level, str):
        raise TypeError(f"Level not an integer or a valid string: {level!r}")
    if level not in _nameToLevel:
        raise ValueError(f"Unknown level: {level!r}")
    return _nameToLevel[level]


def _names_in(path: Any) -> tuple[Any, Any]:
    """The names of a file and of its module."""
    if not isinstance(text := path.__fspath__() if hasattr(path, "__fspath__") else path, str):
        return path, "Unknown module"
    filename = text.rpartition("/")[2]
    stem = filename.rpartition(".")[0]
    return filename, stem if stem.strip(".") else filename


_known_names_in = lru_cache(256)(_names_in)


def _process_name() -> Any:
    current = "multiprocessing" in sys.modules and getattr(
        sys.modules["multiprocessing"], "current_process", None
    )
    return current().name if current else "MainProcess"


def _task_name() -> Any:
    try:
        asyncio = sys.modules["asyncio"]
        return asyncio.current_task().get_name() if _get_running_loop() else None
    except RuntimeError, AttributeError:
        return None


class LogRecord:
    """One event: its message, and when and where it happened."""

    def __init__(
        self,
        name: Any,
        level: Any,
        pathname: Any,
        lineno: int,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: Any = None,
        sinfo: Any = None,
        **kwargs: Any,
    ) -> None:
        now, modules = _now(), sys.modules
        if args and len(args) == 1 and hasattr(args[0], "keys"):
            from collections.abc import Mapping

            args = args[0] if isinstance(args[0], Mapping) and args[0] else args
        self.name, self.msg, self.args = name, msg, args
        self.levelname, self.levelno, self.pathname = getLevelName(level), level, pathname
        self.filename, self.module = (_known_names_in if type(pathname) is str else _names_in)(pathname)
        self.exc_info, self.exc_text, self.stack_info = exc_info, None, sinfo
        self.lineno, self.funcName, self.created = lineno, func, now / 1e9
        # Rounding can carry `created` into the next second.
        seconds, milliseconds = divmod(now // 10**6, 1000)
        self.msecs = milliseconds + 0.0 if self.created < seconds + 1 else 0.0
        self.relativeCreated = (now - _STARTED) / 1e6
        self.thread = self.threadName = None
        if logging.logThreads:
            thread = modules["threading"].current_thread() if "threading" in modules else None
            self.thread, self.threadName = get_ident(), thread.name if thread else "MainThread"
        self.processName = _process_name() if logging.logMultiprocessing else None
        self.process = os.getpid() if logging.logProcesses else None
        self.taskName = _task_name() if logging.logAsyncioTasks and "asyncio" in modules else None  # type: ignore[attr-defined]

    def getMessage(self) -> str:
        """The message with its arguments filled in."""
        return str(self.msg) % self.args if self.args else str(self.msg)

    def __repr__(self) -> str:
        return f'<LogRecord: {self.name}, {self.levelno}, {self.pathname}, {self.lineno}, "{self.msg}">'


_factory: Any = LogRecord


def getLogRecordFactory() -> Any:
    """What makes records."""
    return _factory


def setLogRecordFactory(factory: Any) -> None:
    """Sets what makes records. It is called as `LogRecord` is."""
    global _factory
    _factory = factory


def makeLogRecord(dict: Any) -> Any:
    """A record with the given attributes."""
    vars(record := _factory(None, None, "", 0, "", (), None, None)).update(dict)
    return record
