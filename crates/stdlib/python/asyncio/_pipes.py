"""Transports over the ends of pipes."""

import os
import stat

from ._channels import Reading, Writing, established
from .selector_events import READ
from .transports import ReadTransport, WriteTransport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _prepare(pipe: Any) -> int:
    """Makes it non-blocking, and gives its mode."""
    mode = os.fstat(pipe.fileno()).st_mode
    if not (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) or stat.S_ISCHR(mode)):
        raise ValueError("Pipe transport is only for pipes, sockets and character devices")
    os.set_blocking(pipe.fileno(), False)
    return mode


class ReadPipeTransport(Reading, ReadTransport):
    """The end of a pipe that is read."""

    def __init__(self, loop: Any, pipe: Any, protocol: Any, waiter: Any) -> None:
        _prepare(pipe)
        super().__init__(loop, pipe, protocol, {"pipe": pipe}, waiter)

    def _receive(self, size: int) -> bytes:
        return os.read(self._number, size)

    def _receive_into(self, room: Any) -> int:
        data = os.read(self._number, len(room))
        room[: len(data)] = data
        return len(data)

    def _reach_end(self) -> None:
        super()._reach_end()
        self.close()


class WritePipeTransport(Writing, WriteTransport):
    """The end of a pipe that is written."""

    def __init__(self, loop: Any, pipe: Any, protocol: Any, waiter: Any) -> None:
        self._is_terminal = stat.S_ISCHR(_prepare(pipe))
        super().__init__(loop, pipe, protocol, {"pipe": pipe}, waiter)

    def _begin(self) -> None:
        # This end becomes ready for reading only when the other is closed.
        if not (self._is_terminal or self._is_closing):
            self._watch(READ, lambda: self._lose(BrokenPipeError() if self._backlog else None))

    def _send(self, data: Any) -> int:
        return os.write(self._number, data)

    def write(self, data: Any) -> None:
        if not self._is_closing:
            super().write(data)


async def _connect(loop: Any, kind: Any, protocol_factory: Any, pipe: Any) -> tuple[Any, Any]:
    protocol, waiter = protocol_factory(), loop.create_future()
    await established(transport := kind(loop, pipe, protocol, waiter), waiter)
    return transport, protocol


async def connect_read_pipe(loop: Any, protocol_factory: Any, pipe: Any) -> tuple[Any, Any]:
    """A transport that reads a file object, and its protocol."""
    return await _connect(loop, ReadPipeTransport, protocol_factory, pipe)


async def connect_write_pipe(loop: Any, protocol_factory: Any, pipe: Any) -> tuple[Any, Any]:
    """A transport that writes a file object, and its protocol."""
    return await _connect(loop, WritePipeTransport, protocol_factory, pipe)
