"""Loggers, and the adapters that stand for them."""

import logging
import sys

from ._output import Filterer
from ._records import (
    NOTSET,
    LogRecord,
    _checkLevel,
    _lock,
    getLevelName,
    getLogRecordFactory,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OWN_MODULES = {"logging", "logging._output", __name__}


def outside_frame(count: int) -> Any:
    """The nth caller that is not part of this package, or else the outermost."""
    frame = sys._getframe(1)
    while count > 0 and (caller := frame.f_back):
        frame = caller
        count -= frame.f_globals.get("__name__") not in _OWN_MODULES
    return frame


def _logger_method(name: str) -> Any:
    level = getLevelName(name.upper())

    def method(self: Any, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(level):
            self._log(level, msg, args, **kwargs) if kwargs else self._log(level, msg, args)

    return _named(method, name)


def _adapter_method(name: str) -> Any:
    level = getLevelName(name.upper())
    return _named(lambda self, msg, *args, **kwargs: self.log(level, msg, *args, **kwargs), name)


def _named(method: Any, name: str) -> Any:
    method.__name__, method.__doc__ = name, f"Logs `msg % args` at the level {name.upper()}."
    return method


_NAMES = "debug", "info", "warning", "error", "critical"


class _Shorthands:
    def exception(self: Any, msg: Any, *args: Any, exc_info: Any = True, **kwargs: Any) -> None:
        """Logs an error along with the exception that is being handled."""
        self.error(msg, *args, exc_info=exc_info, **kwargs)

    def warn(self: Any, msg: Any, *args: Any, **kwargs: Any) -> None:
        """A deprecated name for `warning`."""
        import warnings

        warnings.warn(
            "The 'warn' method is deprecated, use 'warning' instead", DeprecationWarning, stacklevel=2
        )
        self.warning(msg, *args, **kwargs)


class Logger(Filterer, _Shorthands):
    """A named source of records. Get one from `getLogger`."""

    manager: Any
    root: Any
    _level_ = NOTSET
    debug, info, warning, error, critical = map(_logger_method, _NAMES)
    fatal = critical

    def __init__(self, name: str, level: Any = NOTSET) -> None:
        Filterer.__init__(self)
        # What `isEnabledFor` has found, by level.
        self._enabled: dict[int, bool] = {}
        self.name, self.level, self.propagate, self.disabled = name, _checkLevel(level), True, False
        self.parent: Any = None
        self.handlers: list[Any] = []

    @property
    def level(self) -> Any:
        """The logger's own level."""
        return self._level_

    @level.setter
    def level(self, level: Any) -> None:
        if level != self._level_:
            with _lock:
                self._level_ = level
                self._enabled.clear()
                if hasattr(self, "manager"):
                    self.manager._clear_cache()

    def setLevel(self, level: Any) -> None:
        """Sets the level below which messages are ignored. NOTSET defers to the parent."""
        self.level = _checkLevel(level)

    def getEffectiveLevel(self) -> Any:
        """The level of the nearest logger, from this one up, that has one."""
        logger = self
        while not logger.level and logger.parent:
            logger = logger.parent
        return logger.level

    def isEnabledFor(self, level: int) -> bool:
        """Whether a message of this level would make a record."""
        try:
            return self._enabled[level] and not self.disabled
        except KeyError, TypeError:
            with _lock:
                found = self._enabled[level] = (
                    level >= self.getEffectiveLevel() and level > self.manager._disable
                )
        return bool(found) and not self.disabled

    def log(self, level: int, msg: Any, *args: Any, **kwargs: Any) -> None:
        """Logs `msg % args` at any level."""
        if not isinstance(level, int):
            if logging.raiseExceptions:
                raise TypeError("level must be an integer")
        elif self.isEnabledFor(level):
            self._log(level, msg, args, **kwargs)

    def _log(
        self,
        level: int,
        msg: Any,
        args: Any,
        exc_info: Any = None,
        extra: Any = None,
        stack_info: bool = False,
        stacklevel: int = 1,
    ) -> None:
        path, line, function, stack = self.findCaller(stack_info, stacklevel)
        if isinstance(exc_info, BaseException):
            exc_info = type(exc_info), exc_info, exc_info.__traceback__
        elif exc_info and not isinstance(exc_info, tuple):
            exc_info = sys.exc_info()
        self.handle(
            self.makeRecord(self.name, level, path, line, msg, args, exc_info, function, extra, stack)
        )

    def findCaller(self, stack_info: bool = False, stacklevel: int = 1) -> Any:
        """The file, the line and the function that are logging, and if wanted the text of their stack."""
        frame, stack = outside_frame(stacklevel), None
        if stack_info:
            from traceback import format_stack

            stack = "".join(["Stack (most recent call last):\n", *format_stack(frame)]).removesuffix("\n")
        code = frame.f_code
        return code.co_filename, frame.f_lineno, code.co_name, stack

    def makeRecord(
        self,
        name: str,
        level: int,
        fn: str,
        lno: int,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: Any = None,
        extra: Any = None,
        sinfo: Any = None,
    ) -> Any:
        """A record that also has the items of `extra` as attributes."""
        record = getLogRecordFactory()(name, level, fn, lno, msg, args, exc_info, func, sinfo)
        for key in extra or ():
            if key in vars(record) or key in ("message", "asctime"):
                raise KeyError(f"Attempt to overwrite {key!r} in LogRecord")
            vars(record)[key] = extra[key]
        return record

    def handle(self, record: Any) -> None:
        """Passes a record through the filters to the handlers."""
        if not self.disabled and (verdict := self.filter(record)):
            self.callHandlers(verdict if isinstance(verdict, LogRecord) else record)

    def addHandler(self, hdlr: Any) -> None:
        """Adds a handler, unless it is there."""
        with _lock:
            self.handlers += [hdlr] * (hdlr not in self.handlers)

    def removeHandler(self, hdlr: Any) -> None:
        """Removes a handler, if it is there."""
        with _lock:
            self.handlers = [it for it in self.handlers if it != hdlr]

    def _reached_handlers(self) -> list[Any]:
        logger, found = self, [*self.handlers]
        while logger.propagate and (logger := logger.parent):
            found.extend(logger.handlers)
        return found

    def hasHandlers(self) -> bool:
        """Whether a record would reach any handler."""
        return bool(self._reached_handlers())

    def callHandlers(self, record: Any) -> None:
        """Gives a record to the handlers here and above, or if there are none to the last resort."""
        for handler in self._reached_handlers() or [logging.lastResort]:
            if handler is not None:
                if record.levelno >= handler.level:
                    handler.handle(record)
            elif logging.raiseExceptions and not self.manager.emittedNoHandlerWarning:
                self.manager.emittedNoHandlerWarning = True
                sys.stderr.write(f'No handlers could be found for logger "{self.name}"\n')

    def getChild(self, suffix: str) -> Any:
        """The logger whose name is this one's with more after a dot."""
        return self.manager.getLogger(suffix if self is self.root else f"{self.name}.{suffix}")

    def getChildren(self) -> set[Logger]:
        """The loggers that are one dot below this one."""
        prefix = "" if self is self.root else self.name
        loggers = (it for it in [*self.manager.loggerDict.values()] if isinstance(it, Logger))
        return {it for it in loggers if it.name.rpartition(".")[0] == prefix}

    def __reduce__(self) -> Any:
        if logging.getLogger(self.name) is not self:  # type: ignore[comparison-overlap]
            from pickle import PicklingError

            raise PicklingError("logger cannot be pickled")
        return logging.getLogger, (self.name,)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"


class RootLogger(Logger):
    """The top of the tree."""

    def __init__(self, level: Any) -> None:
        Logger.__init__(self, "root", level)


class _Forwarded:
    """An attribute of an adapter that is its logger's."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, adapter: Any, owner: Any = None) -> Any:
        return self if adapter is None else getattr(adapter.logger, self.name)


class LoggerAdapter(_Shorthands):
    """Stands for a logger, and adds context to each message."""

    __class_getitem__: Any = classmethod(type(list[int]))
    debug, info, warning, error, critical = map(_adapter_method, _NAMES)

    def __init__(self, logger: Any, extra: Any = None, merge_extra: bool = False) -> None:
        self.logger, self.extra, self.merge_extra = logger, extra, merge_extra

    def process(self, msg: Any, kwargs: Any) -> Any:
        """The message and the keyword arguments that the logger is to get."""
        own = kwargs.get("extra") if self.merge_extra else None
        kwargs["extra"] = self.extra if own is None else {**(self.extra or {}), **own}
        return msg, kwargs

    def log(self, level: int, msg: Any, *args: Any, **kwargs: Any) -> None:
        """Logs `msg % args` at any level."""
        if self.isEnabledFor(level):
            msg, kwargs = self.process(msg, kwargs)
            self.logger.log(level, msg, *args, **kwargs)

    name, manager, _log, setLevel = map(_Forwarded, ("name", "manager", "_log", "setLevel"))
    isEnabledFor, getEffectiveLevel, hasHandlers = map(
        _Forwarded, ("isEnabledFor", "getEffectiveLevel", "hasHandlers")
    )

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"
