"""Driving one connection, over anything that can receive and send.

Like OpenSSL, it never takes more from the peer than the record in hand. So `select` on the socket stays
meaningful, and what follows the end of TLS is left for its owner.
"""

import _ssl
from _thread import RLock

from ._certificates import is_self_signed
from ._constants import Options, Protocol
from ._errors import SSLEOFError, SSLError, SSLZeroReturnError, error, translate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEAD = 5
_MOST_AT_ONCE = 1 << 15


def checked_hostname(context: Any, is_server: bool, hostname: Any, session: Any) -> Any:
    """Refuses arguments that do not go together. Returns the name as ASCII."""
    if session is not None:
        raise NotImplementedError("resuming sessions is not supported")
    if context.protocol == (Protocol.PROTOCOL_TLS_CLIENT if is_server else Protocol.PROTOCOL_TLS_SERVER):
        side = "server" if is_server else "client"
        raise SSLError(f"Cannot create a {side} socket with a {context.protocol.name} context")
    if is_server and hostname:
        raise ValueError("server_hostname can only be specified in client mode")
    if hostname is None:
        if context.check_hostname and not is_server:
            raise ValueError("check_hostname requires server_hostname")
        return None
    name = (hostname.encode("idna") if isinstance(hostname, str) else hostname).decode("ascii")
    if name[:1] in ("", "."):
        raise ValueError("server_hostname cannot be an empty string or start with a leading dot.")
    return name


class Channel:
    """Each method that moves data takes a `wire`, which has `_receive(size)` and `_transmit(data)`."""

    def __init__(self, context: Any, is_server: bool, hostname: str | None) -> None:
        self.context, self.is_server, self.hostname = context, is_server, hostname
        self.native, self.is_established, self.has_closed = _ssl.Connection(), False, False
        self.failure: Any = None
        self.first_context = context
        # The start of the record in hand, and how much of its body is still to come.
        self.head, self.body_left = b"", 0
        self.unsent, self.unreported = b"", 0
        # One thread may read while another writes, but records must not be interleaved.
        self.reading, self.writing = RLock(), RLock()
        if not is_server:
            try:
                self.native.connect(context._tls.for_connection(), hostname or "")
            except _ssl.Failure as failure:
                raise translate(failure) from None

    def selected_alpn_protocol(self) -> Any:
        """httpx asks this of a socket's `_sslobj`."""
        return self.native.agreement()[1]

    def flush(self, wire: Any) -> None:
        """Sends all that is due."""
        with self.writing:
            self.unsent += self.native.drain()
            while self.unsent:
                self.unsent = self.unsent[wire._transmit(self.unsent) :]

    def _fail(self, wire: Any, failure: Any) -> Any:
        """Ends the connection for good, and tells the peer why if that is possible."""
        if isinstance(failure, _ssl.Failure):
            sent = self.native.chains()[0]
            failure = translate(failure, self.hostname, bool(sent) and is_self_signed(sent[0]))
        # The exception itself would hold its frames, and through them the socket.
        self.failure = type(failure), failure.args, vars(failure).copy()
        try:
            self.flush(wire)
        except OSError:
            pass
        return failure

    def _check(self) -> None:
        if self.failure:
            again = self.failure[0](*self.failure[1])
            vars(again).update(self.failure[2])
            raise again

    def _pull(self, wire: Any) -> None:
        """Takes in the next piece of a record."""
        if not (data := wire._receive(self.body_left or _HEAD - len(self.head))):
            raise error(
                "UNEXPECTED_EOF_WHILE_READING", "EOF occurred in violation of protocol", SSLEOFError, 8
            )
        if self.body_left:
            self.body_left -= len(data)
        elif len(head := self.head + data) == _HEAD:
            self.head, self.body_left = b"", int.from_bytes(head[3:])
        else:
            self.head = head
        try:
            self.native.feed(data)
        except _ssl.Failure as failure:
            raise self._fail(wire, failure) from None

    def _greet(self, wire: Any, name: str) -> None:
        if callback := self.context.sni_callback:
            try:
                alert = callback(wire, name or None, self.context)
            except Exception:  # noqa: BLE001
                import traceback

                traceback.print_exc()
                alert = 40
            if alert is not None:
                self.unsent += b"\x15\x03\x03\x00\x02\x02" + bytes([alert if alert in range(256) else 80])
                raise self._fail(wire, error("CALLBACK_FAILED"))
        try:
            self.native.accept(self.settings_for_client())
        except _ssl.Failure as failure:
            raise self._fail(wire, failure) from None

    def settings_for_client(self) -> Any:
        """A context that the callback has put in place cannot relax what the first one asked."""
        settings = self.context._tls.for_connection()
        first = self.first_context._tls.for_connection()
        if settings.trust is None:
            settings.trust = first.trust
        settings.is_required |= first.is_required
        settings.suites = [it for it in settings.suites if it in first.suites]
        return settings

    def handshake(self, wire: Any) -> None:
        """Goes on with the handshake until it is done."""
        self._check()
        if self.is_established:
            return
        with self.reading:
            while True:
                if (name := self.native.greeting()) is not None:
                    self._greet(wire, name)
                self.flush(wire)
                if self.native.is_established():
                    break
                self._pull(wire)
        self.is_established = True

    def read(self, wire: Any, size: int) -> Any:
        """Some decrypted bytes, which are empty at the end."""
        self.handshake(wire)
        with self.reading:
            try:
                while (data := self.native.read(size) if size else b"") is None:
                    self._pull(wire)
            except SSLEOFError:
                if not self.context.options & Options.OP_IGNORE_UNEXPECTED_EOF:
                    raise
                return b""
        if size and not data and self.has_closed:
            raise SSLZeroReturnError(6, "TLS/SSL connection has been closed (EOF)")
        return data

    def write(self, wire: Any, data: Any) -> int:
        """Sends some data. After `SSLWantWriteError` or a timeout, it must be called again with the same."""
        self.handshake(wire)
        if self.has_closed:
            raise error("PROTOCOL_IS_SHUTDOWN")
        with self.writing, memoryview(data) as whole, whole.cast("B") as view:
            if self.unreported > len(view):
                raise error("BAD_LENGTH")
            self.flush(wire)
            while self.unreported < len(view):
                self.unreported += self.native.write(view[self.unreported : self.unreported + _MOST_AT_ONCE])
                self.flush(wire)
            self.unreported = 0
            return len(view)

    def close(self, wire: Any) -> None:
        """Says that nothing more will be sent, and waits to hear the same."""
        self._check()
        if not self.is_established:
            raise error("SHUTDOWN_WHILE_IN_INIT")
        if not self.has_closed:
            self.has_closed = True
            self.native.close()
        self.flush(wire)
        with self.reading:
            while not self.native.pending() and self.native.read(1) is None:
                self._pull(wire)
            if self.native.pending():
                raise error("APPLICATION_DATA_AFTER_CLOSE_NOTIFY")
