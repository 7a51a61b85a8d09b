"""The tree that loggers form."""

from ._loggers import Logger
from ._records import NOTSET, _checkLevel, _lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_logger_class = Logger


def getLoggerClass() -> type[Logger]:
    """The class of new loggers."""
    return _logger_class


def setLoggerClass(klass: Any) -> None:
    """Sets the class of new loggers."""
    global _logger_class
    _logger_class = _checked(klass)


def _checked(klass: Any) -> Any:
    if not issubclass(klass, Logger):
        raise TypeError(f"logger not derived from logging.Logger: {klass.__name__}")
    return klass


class PlaceHolder:
    """Stands under a name that has loggers below it, but none of its own."""

    def __init__(self) -> None:
        self.below: list[Logger] = []


class Manager:
    """Holds the loggers by name."""

    _disable, emittedNoHandlerWarning = NOTSET, False
    loggerClass: Any = None
    logRecordFactory: Any = None

    def __init__(self, rootnode: Logger) -> None:
        self.root = rootnode
        self.loggerDict: dict[str, Any] = {}

    @property
    def disable(self) -> Any:
        """The level at and below which nothing is logged."""
        return self._disable

    @disable.setter
    def disable(self, level: Any) -> None:
        self._disable = _checkLevel(level)
        self._clear_cache()

    def setLoggerClass(self, klass: Any) -> None:
        """Sets the class of the loggers that this manager makes."""
        self.loggerClass = _checked(klass)

    def setLogRecordFactory(self, factory: Any) -> None:
        """Notes a factory of records."""
        self.logRecordFactory = factory

    def _clear_cache(self) -> None:
        for logger in self.root, *self.loggerDict.values():
            if isinstance(logger, Logger):
                logger._enabled.clear()

    def getLogger(self, name: str) -> Any:
        """Finds a logger, or makes it and links it into the tree."""
        if not isinstance(name, str):
            raise TypeError("A logger name must be a string")
        with _lock:
            return self._find_or_make(name)

    def _find_or_make(self, name: str) -> Any:
        known = self.loggerDict
        if isinstance(vacancy := known.get(name) or PlaceHolder(), PlaceHolder):
            logger = known[name] = (self.loggerClass or _logger_class)(name)
            above = name
            while (above := above.rpartition(".")[0]) and isinstance(
                known.setdefault(above, PlaceHolder()), PlaceHolder
            ):
                known[above].below.append(logger)
            logger.manager, logger.parent = self, known[above] if above else self.root
            for lower in vacancy.below:
                if lower.parent is logger.parent:
                    lower.parent = logger
        return known[name]
