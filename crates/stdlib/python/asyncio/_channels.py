"""Transports over descriptors. `Channel` is the life of one, and `Reading` and `Writing` are its halves."""

import socket
from _collections import deque
from _contextvars import copy_context

from .futures import release
from .protocols import BufferedProtocol
from .selector_events import READ, WRITE
from .transports import BaseTransport, DatagramTransport, Transport
from .trsock import TransportSocket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

READ_SIZE = 256 * 1024
_HIGH_WATER = 64 * 1024
# Small pieces that have had to wait are joined up to about this size, to save system calls.
_BATCH = 64 * 1024


def check_bytes(data: Any) -> None:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(
            f"data argument must be a bytes, bytearray, or memoryview object, not {type(data).__name__!r}"
        )


def report_failure(transport: Any, error: BaseException, message: str) -> None:
    """Reports what ends a connection, unless it is only the network's doing."""
    if not isinstance(error, OSError):
        details = {"exception": error, "transport": transport, "protocol": transport.get_protocol()}
        transport._loop.call_exception_handler({"message": message} | details)


class Channel(BaseTransport):
    """Owns a file from `connection_made` to `connection_lost`."""

    _file: Any = None
    _server: Any = None
    _is_closing = _is_lost = False
    # What is yet to be written.
    _backlog: Any = ()

    def __init__(self, loop: Any, file: Any, protocol: Any, extra: Any, waiter: Any = None) -> None:
        super().__init__(extra)
        self._loop, self._number, self._context = loop, file.fileno(), copy_context()
        self._file = file
        self.set_protocol(protocol)
        loop._claimed.add(self._number)
        loop.call_soon(protocol.connection_made, self, context=self._context)
        loop.call_soon(self._begin, context=self._context)
        if waiter is not None:
            loop.call_soon(release, waiter)

    def _begin(self) -> None:
        """Starts to watch the file."""

    def _watch(self, event: int, callback: Any) -> None:
        self._loop._watch(self._number, event, callback, context=self._context)

    def get_protocol(self) -> Any:
        return self._protocol

    def set_protocol(self, protocol: Any) -> None:
        self._protocol, self._fills_buffer = protocol, isinstance(protocol, BufferedProtocol)

    def is_closing(self) -> bool:
        return self._is_closing

    def close(self) -> None:
        """Closes it, once everything has been written."""
        if not self._is_closing:
            self._is_closing = True
            self._loop._unwatch(self._number, READ)
            if not self._backlog:
                self._lose(None)

    def abort(self) -> None:
        """Closes it now."""
        self._lose(None)

    def _fail(self, error: BaseException, message: str) -> None:
        if isinstance(error, SystemExit | KeyboardInterrupt):
            raise error
        report_failure(self, error, message)
        self._lose(error)

    def _lose(self, error: BaseException | None) -> None:
        if not self._is_lost:
            self._is_closing = self._is_lost = True
            self._backlog = ()
            self._loop._unwatch(self._number, READ)
            self._loop._unwatch(self._number, WRITE)
            self._loop.call_soon(self._end, error, context=self._context)

    def _end(self, error: BaseException | None) -> None:
        try:
            self._protocol.connection_lost(error)
        finally:
            self._close_file()
            if self._server is not None:
                self._server._detach(self)
            self._protocol = self._server = None

    def _close_file(self) -> None:
        file, self._file = self._file, None
        self._loop._claimed.discard(self._number)
        file.close()

    def __repr__(self) -> str:
        state = " closed" if self._file is None else " closing" * self._is_closing
        return f"<{type(self).__name__}{state} fd={self._number}>"

    def __del__(self) -> None:
        if self._file is not None:
            import warnings

            description = repr(self)
            self._close_file()
            warnings.warn(f"unclosed transport {description}", ResourceWarning, stacklevel=1, source=self)


class Reading(Channel):
    """Hands what it reads to the protocol. A subclass supplies `_receive` and `_receive_into`."""

    _receive: Any
    _receive_into: Any
    _is_paused = _has_ended = False

    def _begin(self) -> None:
        if self.is_reading() and not self._has_ended:
            self._watch(READ, self._read)

    def is_reading(self) -> bool:
        return not (self._is_paused or self._is_closing)

    def pause_reading(self) -> None:
        if self.is_reading():
            self._is_paused = True
            self._loop._unwatch(self._number, READ)

    def resume_reading(self) -> None:
        if self._is_paused:
            self._is_paused = False
            self._begin()

    def _read(self) -> None:
        protocol, step = self._protocol, "get_buffer"
        try:
            if self._fills_buffer and not len(room := protocol.get_buffer(-1)):
                raise RuntimeError("get_buffer() returned an empty buffer")
            step = ""
            got = self._receive_into(room) if self._fills_buffer else self._receive(READ_SIZE)
            if not got:
                step = "eof_received"
                self._reach_end()
            elif self._fills_buffer:
                step = "buffer_updated"
                protocol.buffer_updated(got)
            else:
                step = "data_received"
                protocol.data_received(got)
        except BaseException as error:  # noqa: BLE001
            if step or not isinstance(error, BlockingIOError):
                self._fail(
                    error, f"Fatal error: protocol.{step}() call failed." if step else "Fatal read error"
                )

    def _reach_end(self) -> None:
        self._has_ended = True
        self._loop._unwatch(self._number, READ)
        if not self._protocol.eof_received():
            self.close()


class Writing(Channel):
    """Keeps what cannot be written yet, and asks the protocol to pause while there is much."""

    _send: Any
    _backlog_size = 0
    _low_water, _high_water = _HIGH_WATER // 4, _HIGH_WATER
    _has_paused_protocol = _has_sent_end = False

    def get_write_buffer_size(self) -> int:
        return self._backlog_size if self._backlog else 0

    def get_write_buffer_limits(self) -> tuple[int, int]:
        return self._low_water, self._high_water

    def set_write_buffer_limits(self, high: int | None = None, low: int | None = None) -> None:
        high = (_HIGH_WATER if low is None else 4 * low) if high is None else high
        low = high // 4 if low is None else low
        if not high >= low >= 0:
            raise ValueError(f"high ({high!r}) must be >= low ({low!r}) must be >= 0")
        self._low_water, self._high_water = low, high
        self._steer()

    def _steer(self) -> None:
        is_too_much = self.get_write_buffer_size() > (
            self._low_water if self._has_paused_protocol else self._high_water
        )
        if is_too_much != self._has_paused_protocol and not self._is_lost:
            self._has_paused_protocol, name = (
                is_too_much,
                "pause_writing" if is_too_much else "resume_writing",
            )
            try:
                getattr(self._protocol, name)()
            except Exception as error:  # noqa: BLE001
                details = {"exception": error, "transport": self, "protocol": self._protocol}
                self._loop.call_exception_handler({"message": f"protocol.{name}() failed"} | details)

    def _hold(self, item: Any, size: int) -> None:
        if not self._backlog:
            self._backlog, self._backlog_size = deque(), 0
            self._watch(WRITE, self._write_backlog)
        self._backlog.append(item)
        self._backlog_size += size
        self._steer()

    def _send_first(self) -> None:
        backlog = self._backlog
        pieces, size = [backlog.popleft()], 0
        while backlog and (size := size + len(pieces[-1])) + len(backlog[0]) <= _BATCH:
            pieces.append(backlog.popleft())
        backlog.appendleft(data := b"".join(pieces) if len(pieces) > 1 else pieces[0])
        self._backlog_size -= (sent := self._send(data))
        backlog.popleft()
        if sent < len(data):
            backlog.appendleft(memoryview(data)[sent:])

    def _write_backlog(self) -> None:
        try:
            self._send_first()
        except BlockingIOError:
            return
        except Exception as error:  # noqa: BLE001
            self._fail(error, "Fatal write error")
            return
        # The protocol may write more when it is resumed.
        self._steer()
        if not (self._backlog or self._is_lost):
            self._loop._unwatch(self._number, WRITE)
            if self._is_closing:
                self._lose(None)
            elif self._has_sent_end:
                self._send_end()

    def write(self, data: Any) -> None:
        if type(data) is not bytes:
            check_bytes(data)
            data = bytes(data)
        if self._has_sent_end:
            raise RuntimeError("Cannot call write() after write_eof()")
        if self._is_lost or not data:
            return
        if not self._backlog:
            try:
                sent = self._send(data)
            except BlockingIOError:
                sent = 0
            except Exception as error:  # noqa: BLE001
                self._fail(error, "Fatal write error")
                return
            if sent == len(data):
                return
            data = memoryview(data)[sent:]
        self._hold(data, len(data))

    def can_write_eof(self) -> bool:
        return True

    def write_eof(self) -> None:
        if not (self._is_closing or self._has_sent_end):
            self._has_sent_end = True
            if not self._backlog:
                self._send_end()

    def _send_end(self) -> None:
        self.close()


def _describe(sock: Any) -> dict[str, Any]:
    extra: dict[str, Any] = {"socket": TransportSocket(sock)}
    for name, ask in (("sockname", sock.getsockname), ("peername", sock.getpeername)):
        try:
            extra[name] = ask()
        except OSError:
            extra[name] = None
    return extra


class SocketTransport(Reading, Writing, Transport):
    """A connected stream socket."""

    def __init__(self, loop: Any, sock: Any, protocol: Any, waiter: Any = None) -> None:
        if sock.family in (socket.AF_INET, socket.AF_INET6) and sock.proto in (0, socket.IPPROTO_TCP):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._receive, self._receive_into, self._send = sock.recv, sock.recv_into, sock.send
        super().__init__(loop, sock, protocol, _describe(sock), waiter)

    def _send_end(self) -> None:
        self._file.shutdown(socket.SHUT_WR)


class DatagramSocketTransport(Reading, Writing, DatagramTransport):
    """A datagram socket. Its errors go to `error_received`, and do not end it."""

    # What a datagram counts as on top of its data, so that empty ones are not free.
    _HEADER = 8

    def __init__(self, loop: Any, sock: Any, protocol: Any, address: Any, waiter: Any) -> None:
        super().__init__(loop, sock, protocol, _describe(sock), waiter)
        self._address = address

    def _read(self) -> None:
        try:
            data, sender = self._file.recvfrom(READ_SIZE)
        except BlockingIOError:
            return
        except OSError as error:
            self._protocol.error_received(error)
        else:
            self._protocol.datagram_received(data, sender)

    def _send_datagram(self, data: Any, address: Any) -> None:
        try:
            self._file.send(data) if self._extra["peername"] else self._file.sendto(data, address)
        except BlockingIOError:
            raise
        except OSError as error:
            self._loop.call_soon(self._protocol.error_received, error)

    def _send_first(self) -> None:
        self._send_datagram(*self._backlog[0])
        self._backlog_size -= len(self._backlog.popleft()[0]) + self._HEADER

    def sendto(self, data: Any, addr: Any = None) -> None:
        check_bytes(data)
        if self._address and addr not in (None, self._address):
            raise ValueError(f"Invalid address: must be None or {self._address}")
        if self._is_lost:
            return
        datagram = bytes(data), self._address or addr
        try:
            if self._backlog:
                raise BlockingIOError
            self._send_datagram(*datagram)
        except BlockingIOError:
            self._hold(datagram, len(datagram[0]) + self._HEADER)
        except Exception as error:  # noqa: BLE001
            self._fail(error, "Fatal write error on datagram transport")


async def established(transport: Any, waiter: Any) -> None:
    """Waits until a new transport's protocol has been told of it."""
    try:
        await waiter
    except BaseException:
        transport.abort()
        raise
