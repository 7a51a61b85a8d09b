"""TLS over another transport. What has been encrypted waits in that one, which does the flow control."""

import ssl

from ._channels import READ_SIZE, check_bytes, report_failure
from .protocols import BufferedProtocol, Protocol
from .transports import Transport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHAKING, _OPEN, _CLOSING, _CLOSED = range(4)


class Settings:
    """How to make one side's connections."""

    def __init__(
        self, context: Any, is_server: bool, name: str | None, handshake: Any, shutdown: Any
    ) -> None:
        for option, seconds in (("handshake", handshake), ("shutdown", shutdown)):
            if seconds is not None and seconds <= 0:
                raise ValueError(f"ssl_{option}_timeout should be a positive number, got {seconds}")
        if context is True:
            if is_server:
                raise ValueError("Server side SSL needs a valid SSLContext")
            context = ssl.create_default_context()
            # An empty name is the documented way to ask for this.
            context.check_hostname = bool(name)
        self.context, self.is_server, self.name = context, is_server, None if is_server else name or None
        self.handshake_timeout, self.shutdown_timeout = handshake or 60.0, shutdown or 30.0

    def make_transport(self, loop: Any, protocol: Any, waiter: Any) -> TLSTransport:
        return TLSTransport(loop, self, protocol, waiter)


class _Wire(Protocol):
    """The protocol of the transport below."""

    def __init__(self, secure: TLSTransport) -> None:
        self._secure = secure

    def connection_made(self, transport: Any) -> None:
        self._secure._shake_hands_over(transport)

    def data_received(self, data: bytes) -> None:
        self._secure._incoming.write(data)
        self._secure._advance()

    def eof_received(self) -> bool:
        self._secure._has_ended = True
        self._secure._advance()
        # What has been received may be waiting for a protocol that has paused.
        return True

    def pause_writing(self) -> None:
        self._secure._relay("pause_writing")

    def resume_writing(self) -> None:
        self._secure._relay("resume_writing")

    def connection_lost(self, error: Any) -> None:
        self._secure._end(error)


class TLSTransport(Transport):
    """What the protocol of a TLS connection sees."""

    _below: Any = None
    _timer: Any = None
    _error: Any = None
    _state = _SHAKING
    # Whether the protocol knows of the connection.
    _is_known = False
    _is_paused = _has_ended = False

    def __init__(self, loop: Any, settings: Settings, protocol: Any, waiter: Any) -> None:
        super().__init__({"sslcontext": settings.context})
        self._loop, self._settings, self._protocol, self._waiter = loop, settings, protocol, waiter
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._session = settings.context.wrap_bio(
            self._incoming, self._outgoing, settings.is_server, settings.name
        )
        self.wire = _Wire(self)

    def take_over(self, below: Any) -> None:
        """Comes between a transport and its protocol."""
        self._is_known = True
        # A peer that did not wait for an answer has begun the handshake already.
        if self._settings.is_server and (reader := getattr(self._protocol, "_stream_reader", None)):
            self._incoming.write(bytes(reader._buffer))
            reader._buffer.clear()
        below.set_protocol(self.wire)
        below.resume_reading()
        self._shake_hands_over(below)

    def _shake_hands_over(self, below: Any) -> None:
        self._below, seconds = below, self._settings.handshake_timeout
        message = f"SSL handshake is taking longer than {seconds} seconds: aborting the connection"
        self._set_timer(seconds, ConnectionAbortedError(message))
        self._advance()

    def _set_timer(self, seconds: float | None, error: Any = None) -> None:
        if self._timer is not None:
            self._timer = self._timer.cancel()
        if seconds is not None:
            try:
                self._timer = self._loop.call_later(seconds, self._fail, error)
            except PermissionError:
                # The host has no clock, and its own limits must do.
                return

    def _advance(self) -> None:
        """Does all that the bytes received so far allow."""
        try:
            if self._state == _SHAKING:
                self._session.do_handshake()
                self._open()
            if self._state == _OPEN:
                self._deliver()
            if self._state == _CLOSING:
                self._say_goodbye()
        except ssl.SSLWantReadError:
            if self._has_ended:
                self._lose_peer()
        except Exception as error:  # noqa: BLE001
            self._flush()
            self._fail(error)
        self._flush()

    def _flush(self) -> None:
        if self._outgoing.pending and not self._below.is_closing():
            self._below.write(self._outgoing.read())

    def _open(self) -> None:
        session, self._state = self._session, _OPEN
        self._set_timer(None)
        self._extra.update(peercert=session.getpeercert(), cipher=session.cipher())
        self._extra.update(compression=session.compression(), ssl_object=session)
        if not self._is_known:
            self._is_known = True
            self._protocol.connection_made(self)
        self._tell_waiter(None)

    def _tell_waiter(self, error: Any) -> None:
        waiter, self._waiter = self._waiter, None
        if waiter is not None and not waiter.done():
            waiter.set_result(None) if error is None else waiter.set_exception(error)

    def _deliver(self) -> None:
        while self._state == _OPEN and not self._is_paused:
            protocol: Any = self._protocol
            try:
                if issubclass(type(protocol), BufferedProtocol):
                    room = protocol.get_buffer(-1)
                    got, deliver = self._session.read(len(room), room), protocol.buffer_updated
                else:
                    got, deliver = self._session.read(READ_SIZE), protocol.data_received
            except ssl.SSLZeroReturnError:
                got = 0
            if got:
                deliver(got)
            else:
                protocol.eof_received()
                self._begin_closing()

    def _lose_peer(self) -> None:
        """The connection has ended without a word from TLS."""
        if self._state == _SHAKING:
            self._fail(ConnectionResetError())
            return
        state, self._state = self._state, _CLOSED
        try:
            if state == _OPEN:
                self._protocol.eof_received()
        finally:
            self._below.close()

    def _begin_closing(self) -> None:
        if self._state == _OPEN:
            self._state = _CLOSING
            self._set_timer(self._settings.shutdown_timeout, TimeoutError("SSL shutdown timed out"))
            self._below.resume_reading()

    def _say_goodbye(self) -> None:
        try:
            # Data that nobody wants any more may lie before the peer's own goodbye.
            while self._session.read(READ_SIZE):
                pass
        except ssl.SSLWantReadError, ssl.SSLZeroReturnError:
            pass
        self._session.unwrap()
        self._flush()
        self._state = _CLOSED
        self._set_timer(None)
        self._below.close()

    def _fail(self, error: BaseException) -> None:
        report_failure(self, error, "Fatal error on SSL protocol")
        self._error = error
        self._tell_waiter(error)
        self.abort()

    def _relay(self, event: str) -> None:
        if self._is_known:
            getattr(self._protocol, event)()

    def _end(self, error: Any) -> None:
        error, self._state = error or self._error, _CLOSED
        self._set_timer(None)
        self._tell_waiter(error or ConnectionResetError())
        protocol, self._protocol, self._error = self._protocol, None, None
        if self._is_known:
            protocol.connection_lost(error)

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._extra[name] if name in self._extra else self._below.get_extra_info(name, default)

    def get_protocol(self) -> Any:
        return self._protocol

    def set_protocol(self, protocol: Any) -> None:
        self._protocol = protocol

    def is_closing(self) -> bool:
        return self._state > _OPEN or self._below.is_closing()

    def close(self) -> None:
        """Tells the peer, and closes the connection once that has answered."""
        if self._state == _SHAKING:
            self.abort()
        elif self._state == _OPEN:
            self._begin_closing()
            self._advance()

    def abort(self) -> None:
        """Closes the connection now."""
        self._state = _CLOSED
        self._below.abort()

    def is_reading(self) -> bool:
        return not (self._is_paused or self.is_closing())

    def pause_reading(self) -> None:
        if self.is_reading():
            self._is_paused = True
            self._below.pause_reading()

    def resume_reading(self) -> None:
        if self._is_paused:
            self._is_paused = False
            self._below.resume_reading()
            self._loop.call_soon(self._advance)

    def write(self, data: Any) -> None:
        check_bytes(data)
        rest = memoryview(bytes(data))
        try:
            while rest and self._state == _OPEN:
                rest = rest[self._session.write(rest) :]
                self._flush()
        except ssl.SSLError as error:
            self._fail(error)

    def can_write_eof(self) -> bool:
        return False

    def get_write_buffer_size(self) -> Any:
        return self._below.get_write_buffer_size()

    def get_write_buffer_limits(self) -> Any:
        return self._below.get_write_buffer_limits()

    def set_write_buffer_limits(self, high: int | None = None, low: int | None = None) -> None:
        self._below.set_write_buffer_limits(high, low)
