"""Filters, and the handlers that write to streams and files."""

import logging
import sys
from _thread import RLock
from weakref import WeakValueDictionary, ref

from ._formatters import DEFAULT_FORMATTER
from ._records import NOTSET, LogRecord, _checkLevel, _lock, getLevelName

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Packages save and clear these by name: the handlers that have names, and weak references to all, oldest
# first.
_handlers: Any = WeakValueDictionary()
_handlerList: list[Any] = []


class _NoLock:
    def __enter__(self) -> None: ...
    def __exit__(self, *details: object) -> None: ...


_NO_LOCK = _NoLock()


def _forget(reference: Any, references: list[Any] = _handlerList) -> None:
    try:
        references.remove(reference)
    except ValueError:
        pass


class Filter:
    """Passes the records of one logger and of those below it."""

    def __init__(self, name: str = "") -> None:
        self.name = name

    def filter(self, record: Any) -> Any:
        """Whether a record passes."""
        return not self.name or f"{record.name}.".startswith(f"{self.name}.")


class Filterer:
    """Something that has filters."""

    def __init__(self) -> None:
        self.filters: list[Any] = []

    def addFilter(self, filter: Any) -> None:
        """Adds a function, or an object with a method `filter`."""
        self.filters += [filter] * (filter not in self.filters)

    def removeFilter(self, filter: Any) -> None:
        """Removes a filter, if it is there."""
        self.filters = [it for it in self.filters if it != filter]

    def filter(self, record: Any) -> Any:
        """The record, or the one that a filter put in its place, or False if one refused it."""
        for test in self.filters:
            if not (verdict := getattr(test, "filter", test)(record)):
                return False
            record = verdict if isinstance(verdict, LogRecord) else record
        return record


class Handler(Filterer):
    """Sends records somewhere. A subclass supplies `emit`."""

    __class_getitem__: Any = classmethod(type(list[int]))
    lock: Any
    formatter: Any = None
    _name: Any = None
    _closed = False

    def __init__(self, level: Any = NOTSET) -> None:
        Filterer.__init__(self)
        self.level = _checkLevel(level)
        _handlerList.append(ref(self, _forget))
        self.createLock()

    def get_name(self) -> Any:
        """The name by which `getHandlerByName` finds it."""
        return self._name

    def set_name(self, name: Any) -> None:
        """Sets that name."""
        with _lock:
            _handlers.pop(self._name, None)
            self._name = name
            if name:
                _handlers[name] = self

    name = property(get_name, set_name)

    def createLock(self) -> None:
        """Makes the lock that is held while a record is emitted."""
        self.lock = RLock()

    def acquire(self) -> None:
        """Takes the lock."""
        if self.lock:
            self.lock.acquire()

    def release(self) -> None:
        """Gives up the lock."""
        if self.lock:
            self.lock.release()

    def setLevel(self, level: Any) -> None:
        """Sets the level below which records are ignored."""
        self.level = _checkLevel(level)

    def setFormatter(self, fmt: Any) -> None:
        """Sets what turns records into text."""
        self.formatter = fmt

    def format(self, record: Any) -> Any:
        """The text for a record."""
        return (self.formatter or DEFAULT_FORMATTER).format(record)

    def handle(self, record: Any) -> Any:
        """Emits a record if the filters pass it, and returns their verdict."""
        if verdict := self.filter(record):
            with self.lock or _NO_LOCK:
                self.emit(verdict if isinstance(verdict, LogRecord) else record)
        return verdict

    def emit(self, record: Any) -> None:
        """Sends one record."""
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def flush(self) -> None:
        """Sends whatever is waiting."""

    def close(self) -> None:
        """Gives up whatever the handler holds."""
        self._closed = True
        with _lock:
            if _handlers.get(self._name) is self:
                del _handlers[self._name]

    def handleError(self, record: Any) -> None:
        """Reports the exception that stopped `emit`, unless `logging.raiseExceptions` is off."""
        if not (logging.raiseExceptions and sys.stderr):
            return
        import traceback

        from ._loggers import outside_frame

        try:
            details = f"Message: {record.msg!r}\nArguments: {record.args}\n"
        except Exception:  # noqa: BLE001
            details = "Unable to print the message and arguments - possible formatting error.\n"
            details += "Use the traceback above to help find the error.\n"
        calls = "".join(traceback.format_stack(outside_frame(1)))
        try:
            sys.stderr.write(f"--- Logging error ---\n{traceback.format_exc()}Call stack:\n{calls}{details}")
        except OSError:
            pass

    def _locked(self, action: Any) -> None:
        self.acquire()
        try:
            action()
        finally:
            self.release()

    def _send(self, deliver: Any, record: Any) -> None:
        """Keeps a failure to log from stopping the program."""
        try:
            deliver(record)
        except RecursionError:
            raise
        except Exception:  # noqa: BLE001
            self.handleError(record)

    def _target(self) -> Any:
        return ""

    def __repr__(self) -> str:
        target = str(self._target())
        return f"<{type(self).__name__} {target and target + ' '}({getLevelName(self.level)})>"


class NullHandler(Handler):
    """Drops every record."""

    def emit(self, record: Any) -> None:
        pass

    handle = emit

    def createLock(self) -> None:
        self.lock = None


class StreamHandler(Handler):
    """Writes a line for each record to a stream, by default `sys.stderr`."""

    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        Handler.__init__(self)
        self.stream = sys.stderr if stream is None else stream

    def _write(self, record: Any) -> None:
        self.stream.write(self.format(record) + self.terminator)
        self.flush()

    def emit(self, record: Any) -> None:
        self._send(self._write, record)

    def flush(self) -> None:
        with self.lock or _NO_LOCK:
            if hasattr(self.stream, "flush"):
                self.stream.flush()

    def setStream(self, stream: Any) -> Any:
        """Changes the stream, and returns the old one if it was another."""
        if stream is self.stream:
            return None
        self.flush()
        old, self.stream = self.stream, stream
        return old

    def _target(self) -> Any:
        return getattr(self.stream, "name", "")


class StderrHandler(StreamHandler):
    """Writes to whatever `sys.stderr` is at the time."""

    stream = property(lambda self: sys.stderr)

    def __init__(self, level: Any = NOTSET) -> None:
        Handler.__init__(self, level)


class FileHandler(StreamHandler):
    """Writes to a file, which `delay` leaves unopened until the first record."""

    def __init__(
        self, filename: Any, mode: str = "a", encoding: Any = None, delay: bool = False, errors: Any = None
    ) -> None:
        import os

        self.baseFilename, self.mode, self.delay = os.path.abspath(filename), mode, delay
        self.encoding, self.errors = encoding, errors
        self.stream = None if delay else self._open()
        Handler.__init__(self)

    def _open(self) -> Any:
        return open(self.baseFilename, self.mode, encoding=self.encoding, errors=self.errors)

    def _shut(self) -> None:
        stream, self.stream = self.stream, None
        if hasattr(stream, "close"):
            stream.close()

    def emit(self, record: Any) -> None:
        # To open it again in mode "w" would lose what was written.
        if self.stream is None and not (self._closed and self.mode == "w"):
            self.stream = self._open()
        if self.stream:
            StreamHandler.emit(self, record)

    def close(self) -> None:
        StreamHandler.close(self)
        self._locked(self._shut)

    def _target(self) -> Any:
        return self.baseFilename


def _newest_first() -> list[Any]:
    return [handler for it in _handlerList[::-1] if (handler := it()) is not None]


def getHandlerByName(name: str) -> Any:
    """The open handler with a name, or None."""
    return _handlers.get(name)


def getHandlerNames() -> frozenset[str]:
    """The names of the open handlers."""
    return frozenset(_handlers)


def shutdown(handlerList: Any = None) -> None:
    """Flushes and closes every handler, or those in a list of weak references. It is called at exit."""
    for handler in (
        _newest_first() if handlerList is None else filter(None, [it() for it in handlerList[::-1]])
    ):
        try:
            try:
                handler.acquire()
                if getattr(handler, "flushOnClose", True):
                    handler.flush()
                handler.close()
            finally:
                handler.release()
        except OSError, ValueError:
            continue
        except BaseException:
            if logging.raiseExceptions:
                raise


def renew_locks() -> None:
    """In the child of a fork, frees the locks of threads that are gone."""
    locks: list[Any] = [_lock, *(getattr(it, "lock", None) for it in _newest_first())]
    for lock in locks:
        if hasattr(lock, "_at_fork_reinit"):
            lock._at_fork_reinit()
