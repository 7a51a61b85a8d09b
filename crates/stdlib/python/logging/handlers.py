"""Handlers that rotate files, buffer records, queue them or send them elsewhere."""

import os

from ._output import FileHandler, Handler
from ._records import ERROR
from ._remote import DatagramHandler, HTTPHandler, SMTPHandler, SocketHandler, SysLogHandler
from ._rotating import BaseRotatingHandler, RotatingFileHandler, TimedRotatingFileHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_TCP_LOGGING_PORT, DEFAULT_UDP_LOGGING_PORT = 9020, 9021
DEFAULT_HTTP_LOGGING_PORT, DEFAULT_SOAP_LOGGING_PORT = 9022, 9023
SYSLOG_UDP_PORT = SYSLOG_TCP_PORT = 514

for _class in (
    *(BaseRotatingHandler, RotatingFileHandler, TimedRotatingFileHandler),
    *(DatagramHandler, HTTPHandler, SMTPHandler, SocketHandler, SysLogHandler),
):
    _class.__module__ = __name__


class WatchedFileHandler(FileHandler):
    """Opens its file again if another program has moved or removed it."""

    _identity = None

    def _identify(self) -> Any:
        status = os.stat(self.baseFilename) if os.path.exists(self.baseFilename) else None
        return status and (status.st_dev, status.st_ino)

    def _open(self) -> Any:
        stream = super()._open()
        self._identity = self._identify()
        return stream

    def reopenIfNeeded(self) -> None:
        """Checks that the path still leads to the open file."""
        if self.stream and self._identify() != self._identity:
            self._shut()
            self.stream = self._open()

    def emit(self, record: Any) -> None:
        self.reopenIfNeeded()
        super().emit(record)


class BufferingHandler(Handler):
    """Keeps records in `buffer`, and calls `flush` when that is full."""

    def __init__(self, capacity: int) -> None:
        Handler.__init__(self)
        self.capacity = capacity
        self.buffer: list[Any] = []

    def shouldFlush(self, record: Any) -> bool:
        """Whether it is time to flush, now that a record has been added."""
        return len(self.buffer) >= self.capacity

    def emit(self, record: Any) -> None:
        self.buffer += [record]
        if self.shouldFlush(record):
            self.flush()

    def flush(self) -> None:
        self._locked(self.buffer.clear)

    def close(self) -> None:
        super().close()
        if getattr(self, "flushOnClose", True):
            self.flush()


class MemoryHandler(BufferingHandler):
    """Holds records back from another handler until there are many, or one is severe."""

    def __init__(
        self, capacity: int, flushLevel: int = ERROR, target: Any = None, flushOnClose: bool = True
    ) -> None:
        super().__init__(capacity)
        self.flushLevel, self.target, self.flushOnClose = flushLevel, target, flushOnClose

    def shouldFlush(self, record: Any) -> bool:
        return super().shouldFlush(record) or record.levelno >= self.flushLevel

    def setTarget(self, target: Any) -> None:
        """Sets the handler that gets the records."""
        self._locked(lambda: setattr(self, "target", target))

    def _pass_on(self) -> None:
        if self.target:
            for record in self.buffer:
                self.target.handle(record)
            self.buffer.clear()

    def flush(self) -> None:
        self._locked(self._pass_on)

    def close(self) -> None:
        super().close()
        self.target = None


class QueueHandler(Handler):
    """Puts records in a queue."""

    listener: Any = None

    def __init__(self, queue: Any) -> None:
        Handler.__init__(self)
        self.queue = queue

    def prepare(self, record: Any) -> Any:
        """A copy that has its whole text as its message, and so can be pickled."""
        from copy import copy

        text, twin = self.format(record), copy(record)
        vars(twin).update(message=text, msg=text, args=None, exc_info=None, exc_text=None, stack_info=None)
        return twin

    def enqueue(self, record: Any) -> None:
        """Adds a prepared record to the queue."""
        self.queue.put_nowait(record)

    def emit(self, record: Any) -> None:
        self._send(lambda it: self.enqueue(self.prepare(it)), record)


class QueueListener:
    """Passes records from a queue to handlers, in a thread of its own."""

    _sentinel = None
    _thread: Any = None

    def __init__(self, queue: Any, *handlers: Any, respect_handler_level: bool = False) -> None:
        self.queue, self.handlers, self.respect_handler_level = queue, handlers, respect_handler_level

    def dequeue(self, block: bool) -> Any:
        """The next record."""
        return self.queue.get(block)

    def prepare(self, record: Any) -> Any:
        """What the handlers get for a record."""
        return record

    def handle(self, record: Any) -> None:
        """Gives a record to the handlers."""
        prepared = self.prepare(record)
        for handler in self.handlers:
            if prepared.levelno >= handler.level or not self.respect_handler_level:
                handler.handle(prepared)

    def _monitor(self) -> None:
        from queue import Empty

        record: Any = self
        while record is not self._sentinel:
            try:
                record = self.dequeue(True)
            except Empty:
                return
            if record is not self._sentinel:
                self.handle(record)
            if hasattr(self.queue, "task_done"):
                self.queue.task_done()

    def start(self) -> None:
        """Starts the thread."""
        from threading import Thread

        if self._thread is not None:
            raise RuntimeError("Listener already started")
        self._thread = Thread(target=self._monitor, daemon=True)
        self._thread.start()

    def enqueue_sentinel(self) -> None:
        """Puts in the queue what tells the thread to end."""
        self.queue.put_nowait(self._sentinel)

    def stop(self) -> None:
        """Waits for the thread to handle what is in the queue, and end."""
        if self._thread:
            self.enqueue_sentinel()
            self._thread.join()
            self._thread = None

    def __enter__(self) -> Any:
        self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.stop()


class NTEventLogHandler(Handler):
    """Would write to the event log of Windows."""

    def __init__(self, appname: str, dllname: str | None = None, logtype: str = "Application") -> None:
        raise NotImplementedError("NTEventLogHandler needs the event log of Windows")
