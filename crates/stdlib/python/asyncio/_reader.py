"""The reading side of a stream."""

from .events import get_event_loop
from .exceptions import IncompleteReadError, LimitOverrunError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_LIMIT = 64 * 1024


class StreamReader:
    """Bytes that have arrived, for one task at a time to read. It pauses its transport at twice its limit."""

    __module__ = "asyncio.streams"

    def __init__(self, limit: int = DEFAULT_LIMIT, loop: Any = None) -> None:
        if limit <= 0:
            raise ValueError("Limit cannot be <= 0")
        self._limit, self._loop = limit, get_event_loop() if loop is None else loop
        self._buffer, self._eof, self._paused = bytearray(), False, False
        self._waiter: Any = None
        self._exception: Any = None
        self._transport: Any = None

    def __repr__(self) -> str:
        details = {
            f"{len(self._buffer)} bytes": self._buffer,
            "eof": self._eof,
            f"limit={self._limit}": self._limit != DEFAULT_LIMIT,
            f"waiter={self._waiter!r}": self._waiter,
            f"exception={self._exception!r}": self._exception,
            f"transport={self._transport!r}": self._transport,
            "paused": self._paused,
        }
        return f"<{' '.join(['StreamReader', *(text for text, applies in details.items() if applies)])}>"

    def exception(self) -> Any:
        """What reading would raise, or None."""
        return self._exception

    def set_exception(self, exc: Any) -> None:
        """Has reading raise an exception."""
        self._exception = exc
        waiter, self._waiter = self._waiter, None
        if waiter is not None and not waiter.done():
            waiter.set_exception(exc)

    def set_transport(self, transport: Any) -> None:
        """Sets what to pause while too much is waiting."""
        assert self._transport is None, "Transport already set"
        self._transport = transport

    def at_eof(self) -> bool:
        """Whether the stream has ended and everything has been read."""
        return self._eof and not self._buffer

    def _wake(self) -> None:
        waiter, self._waiter = self._waiter, None
        if waiter is not None and not waiter.done():
            waiter.set_result(None)

    def feed_eof(self) -> None:
        """Ends the stream."""
        self._eof = True
        self._wake()

    def feed_data(self, data: Any) -> None:
        """Adds bytes to be read."""
        assert not self._eof, "feed_data after feed_eof"
        if data:
            self._buffer += data
            self._wake()
            if len(self._buffer) > 2 * self._limit and self._transport is not None and not self._paused:
                try:
                    self._transport.pause_reading()
                    self._paused = True
                except NotImplementedError:
                    self._transport = None

    def _resume(self) -> None:
        self._paused = False
        self._transport.resume_reading()

    def _more(self, method: str) -> Any:
        """A future for when there are more bytes, or an end."""
        if self._waiter is not None and not self._waiter.done():
            raise RuntimeError(
                f"{method}() called while another coroutine is already waiting for incoming data"
            )
        if self._paused:
            self._resume()
        self._waiter = waiter = self._loop.create_future()
        return waiter

    def _take(self, size: int) -> bytes:
        buffer = self._buffer
        if size >= len(buffer):
            data = bytes(buffer)
            buffer.clear()
        else:
            data = bytes(buffer[:size])
            del buffer[:size]
        if self._paused and len(buffer) <= self._limit:
            self._resume()
        return data

    async def read(self, n: int = -1) -> bytes:
        """At most `n` bytes as soon as there are any, or with -1 everything to the end."""
        if self._exception is not None:
            raise self._exception
        while not self._eof and n and (n < 0 or not self._buffer):
            await self._more("read")
        return self._take(len(self._buffer) if n < 0 else n)

    async def readexactly(self, n: int) -> bytes:
        """Exactly `n` bytes. Raises `IncompleteReadError` if the stream ends first."""
        if n < 0:
            raise ValueError("readexactly size can not be less than zero")
        if self._exception is not None:
            raise self._exception
        while len(self._buffer) < n:
            if self._eof:
                raise IncompleteReadError(self._take(n), n)
            await self._more("readexactly")
        return self._take(n)

    async def readuntil(self, separator: Any = b"\n") -> bytes:
        """The bytes up to and with a separator, or with whichever of a tuple of them ends first."""
        separators = separator if isinstance(separator, tuple) else (separator,)
        if not separators:
            raise ValueError("Separator should contain at least one element")
        if not all(separators):
            raise ValueError("Separator should be at least one-byte string")
        if self._exception is not None:
            raise self._exception
        buffer, searched = self._buffer, 0
        while True:
            start = end = -1
            for it in separators:
                found = buffer.find(it, searched)
                if found >= 0 and (end < 0 or found + len(it) < end):
                    start, end = found, found + len(it)
            if start > self._limit:
                raise LimitOverrunError("Separator is found, but chunk is longer than limit", start)
            if start >= 0:
                return self._take(end)
            if buffer:
                # A separator may have begun to arrive.
                searched = max(len(buffer) + 1 - max(map(len, separators)), 0)
            if searched > self._limit:
                raise LimitOverrunError("Separator is not found, and chunk exceed the limit", searched)
            if self._eof:
                raise IncompleteReadError(self._take(len(buffer)), None)
            await self._more("readuntil")

    async def readline(self) -> bytes:
        """The next line, or what is left at the end. One past the limit is dropped, with a `ValueError`."""
        try:
            return await self.readuntil(b"\n")
        except IncompleteReadError as end:
            return end.partial
        except LimitOverrunError as overrun:
            is_whole = self._buffer.startswith(b"\n", overrun.consumed)
            self._take(overrun.consumed + 1 if is_whole else len(self._buffer))
            raise ValueError(overrun.args[0]) from overrun

    def __aiter__(self) -> Any:
        return self

    async def __anext__(self) -> bytes:
        if line := await self.readline():
            return line
        raise StopAsyncIteration
