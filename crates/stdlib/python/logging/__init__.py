"""Messages that go through a tree of named loggers to handlers."""

import atexit
import os
import sys
import weakref  # noqa: F401  (It is an attribute of this module on CPython too.)

from ._formatters import (
    BASIC_FORMAT,
    STYLES,
    BufferingFormatter,
    Formatter,
    PercentStyle,
    StrFormatStyle,
    StringTemplateStyle,
)
from ._loggers import Logger, LoggerAdapter, RootLogger
from ._output import (  # noqa: F401
    FileHandler,
    Filter,
    Filterer,
    Handler,
    NullHandler,
    StreamHandler,
    _handlerList,
    _handlers,
    getHandlerByName,
    getHandlerNames,
    shutdown,
)
from ._output import StderrHandler as _StderrHandler
from ._output import renew_locks as _renew_locks
from ._records import (  # noqa: F401
    CRITICAL,
    DEBUG,
    ERROR,
    FATAL,
    INFO,
    NOTSET,
    WARN,
    WARNING,
    LogRecord,
    _checkLevel,
    _levelToName,
    _lock,
    _nameToLevel,
    addLevelName,
    getLevelName,
    getLevelNamesMapping,
    getLogRecordFactory,
    makeLogRecord,
    setLogRecordFactory,
)
from ._tree import Manager, PlaceHolder, getLoggerClass, setLoggerClass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BASIC_FORMAT", "CRITICAL", "DEBUG", "ERROR", "FATAL", "INFO", "NOTSET", "WARN", "WARNING"]
__all__ += ["BufferingFormatter", "FileHandler", "Filter", "Filterer", "Formatter", "Handler", "LogRecord"]
__all__ += [
    "Logger",
    "LoggerAdapter",
    "NullHandler",
    "PercentStyle",
    "PlaceHolder",
    "StrFormatStyle",
    "StreamHandler",
]
__all__ += ["StringTemplateStyle", "addLevelName", "basicConfig", "captureWarnings", "critical", "debug"]
__all__ += ["disable", "error", "exception", "fatal", "getHandlerByName", "getHandlerNames", "getLevelName"]
__all__ += [
    "getLevelNamesMapping",
    "getLogRecordFactory",
    "getLogger",
    "getLoggerClass",
    "info",
    "lastResort",
]
__all__ += ["log", "makeLogRecord", "raiseExceptions", "setLogRecordFactory", "setLoggerClass", "shutdown"]
__all__ += ["warn", "warning"]

# Programs assign to these.
raiseExceptions = logThreads = logProcesses = logMultiprocessing = logAsyncioTasks = True
lastResort = _StderrHandler(WARNING)

root = Logger.root = RootLogger(WARNING)
Logger.manager = Manager(root)
_plain_showwarning: Any = None
atexit.register(shutdown)
os.register_at_fork(after_in_child=_renew_locks)
for _class in [it for it in globals().values() if isinstance(it, type)]:
    _class.__module__ = __name__


def getLogger(name: str | None = None) -> Any:
    """The one logger with a dotted name, or without one the root."""
    return root if not name or name == root.name else Logger.manager.getLogger(name)


def currentframe() -> Any:
    """The caller's frame."""
    return sys._getframe(1)


def disable(level: Any = CRITICAL) -> None:
    """Silences this level and those below it in every logger."""
    Logger.manager.disable = level


def basicConfig(**kwargs: Any) -> None:
    """Gives the root logger a handler, unless it has one and `force` is not set."""
    with _lock:
        _configure_root(kwargs)


def _configure_root(kwargs: dict[str, Any]) -> None:
    take = kwargs.pop
    encoding, errors = take("encoding", None), take("errors", "backslashreplace")
    for old in root.handlers[:] if take("force", False) else ():
        root.removeHandler(old)
        old.close()
    if root.handlers:
        return
    handlers, targets = take("handlers", None), kwargs.keys() & {"stream", "filename"}
    if handlers is not None and targets:
        raise ValueError("'stream' or 'filename' should not be specified together with 'handlers'")
    if len(targets) == 2:
        raise ValueError("'stream' and 'filename' should not be specified together")
    if (style := take("style", "%")) not in STYLES:
        raise ValueError(f"Style must be one of: {','.join(STYLES)}")
    formatter = Formatter(take("format", STYLES[style].basic_format), take("datefmt", None), style)
    if handlers is None:
        filename, mode = take("filename", None), take("filemode", "a")
        if filename:
            handlers = [FileHandler(filename, mode, encoding, errors=None if "b" in mode else errors)]
        else:
            handlers = [StreamHandler(take("stream", None))]
    for handler in handlers:
        if handler.formatter is None:
            handler.setFormatter(formatter)
        root.addHandler(handler)
    if (level := take("level", None)) is not None:
        root.setLevel(level)
    if kwargs:
        raise ValueError(f"Unrecognised argument(s): {', '.join(kwargs)}")


def _on_root(name: str) -> Any:
    def call(*args: Any, **kwargs: Any) -> None:
        if not root.handlers:
            basicConfig()
        getattr(root, name)(*args, **kwargs)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = f"Calls `{name}` of the root logger, which is given a handler if it has none."
    return call


debug, info, warning, warn, error = map(_on_root, ("debug", "info", "warning", "warn", "error"))
exception, critical, fatal, log = map(_on_root, ("exception", "critical", "fatal", "log"))


def _log_warning(
    message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    import warnings

    if file is not None:
        _plain_showwarning(message, category, filename, lineno, file, line)
        return
    logger = getLogger("py.warnings")
    if not logger.handlers:
        logger.addHandler(NullHandler())
    logger.warning(warnings.formatwarning(message, category, filename, lineno, line))


def captureWarnings(capture: bool) -> None:
    """Starts or stops sending warnings to the logger `py.warnings`."""
    global _plain_showwarning
    import warnings

    if capture and not _plain_showwarning:
        _plain_showwarning, warnings.showwarning = warnings.showwarning, _log_warning
    elif _plain_showwarning and not capture:
        _plain_showwarning, warnings.showwarning = None, _plain_showwarning
