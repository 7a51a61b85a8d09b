"""The two faces of a connection: over a socket, and between two buffers."""

import errno
import socket

from . import _certificates, _ciphers
from ._channel import Channel, checked_hostname
from ._context import SSLContext
from ._errors import SSLEOFError, SSLError, SSLWantReadError, SSLWantWriteError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _want_read() -> SSLWantReadError:
    return SSLWantReadError(2, "The operation did not complete (read)")


class SSLSession:
    """Sessions are never resumed, so there are none."""

    def __init__(self, *args: Any) -> None:
        raise TypeError("cannot create 'ssl.SSLSession' instances")


class MemoryBIO:
    """A queue of bytes."""

    pending = property(lambda self: len(self._data) - self._start)
    eof = property(lambda self: self._has_ended and not self.pending)

    def __init__(self) -> None:
        self._data, self._start, self._has_ended = bytearray(), 0, False

    def write(self, b: Any, /) -> int:
        """Adds bytes."""
        if self._has_ended:
            raise SSLError("cannot write() after write_eof()")
        before = len(self._data)
        self._data += memoryview(b)
        return len(self._data) - before

    def write_eof(self) -> None:
        """Says that nothing more will be added."""
        self._has_ended = True

    def read(self, size: int = -1, /) -> bytes:
        """Takes up to `size` bytes, or all."""
        data = bytes(self._data[self._start : None if size < 0 else self._start + size])
        self._start += len(data)
        if 2 * self._start >= len(self._data):
            del self._data[: self._start]
            self._start = 0
        return data


class _Endpoint:
    """What the two have in common. `_sslobj` is the channel, or None while there is no TLS."""

    __slots__ = ()
    _sslobj: Any
    _context: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        maker = "wrap_socket" if isinstance(self, socket.socket) else "wrap_bio"
        raise TypeError(
            f"{type(self).__name__} does not have a public constructor. "
            f"Instances are returned by SSLContext.{maker}()."
        )

    def _channel(self) -> Any:
        if self._sslobj is None:
            raise ValueError("The socket is closed, or does not use TLS.")
        return self._sslobj

    @property
    def context(self) -> Any:
        """The context. A callback for SNI may set another."""
        return self._context

    @context.setter
    def context(self: Any, context: Any) -> None:
        if not isinstance(context, SSLContext):
            raise TypeError("The value must be a SSLContext")
        if self._sslobj:
            self._sslobj.context = context
        self._context = context

    session_reused = property(lambda self: False)
    session = property(
        lambda self: None, lambda self, it: it and checked_hostname(self.context, False, None, it)
    )

    def do_handshake(self, block: bool = False) -> None:
        """Agrees on keys, and checks the peer."""
        self._channel().handshake(self)

    def read(self, len: int = 1024, buffer: Any = None) -> Any:
        """Up to `len` bytes. With a buffer, fills that instead and returns the count."""
        if buffer is None:
            if len < 0:
                raise ValueError("size should not be negative")
            return self._read(len)
        with memoryview(buffer) as whole, whole.cast("B") as view:
            data = self._read(len if 0 < len < view.nbytes else view.nbytes)
            view[: (count := data.__len__())] = data
        return count

    def _read(self, size: int) -> Any:
        return self._channel().read(self, size)

    def write(self, data: Any) -> Any:
        """Sends bytes, and returns how many."""
        return self._channel().write(self, data)

    def pending(self) -> Any:
        """How many bytes can be read without more from the peer."""
        return self._sslobj.native.pending() if self._sslobj else 0

    def _chains(self) -> Any:
        channel = self._channel()
        if not channel.is_established:
            raise ValueError("handshake not done yet")
        return channel.native.chains()

    def getpeercert(self, binary_form: bool = False) -> Any:
        """The peer's certificate, or None. As a dict it is empty unless it was verified."""
        sent, verified = self._chains()
        if binary_form or not sent:
            return sent[0] if sent else None
        return _certificates.describe(sent[0]) if verified else {}

    def get_unverified_chain(self) -> Any:
        """The certificates that the peer sent."""
        return self._chains()[0]

    def get_verified_chain(self) -> Any:
        """The certificates from the peer's to a trusted one."""
        return self._chains()[1]

    def _agreement(self) -> Any:
        return self._sslobj.native.agreement() if self._sslobj else (None, None)

    def cipher(self) -> Any:
        """The suite's name, its protocol and the bits of its key, or None."""
        suite = self._agreement()[0]
        return suite and _ciphers.summary(suite)

    def version(self) -> Any:
        """The version of TLS, or None before the handshake."""
        return self.cipher()[1] if self._sslobj and self._sslobj.is_established else None

    def selected_alpn_protocol(self) -> Any:
        """The application's protocol that was agreed on, or None."""
        return self._agreement()[1]

    def compression(self) -> None:
        """None, since nothing is compressed."""

    def selected_npn_protocol(self) -> None:
        """None, since NPN is never used."""

    def shared_ciphers(self) -> None:
        """None, since the client's list is not kept."""

    def get_channel_binding(self, cb_type: str = "tls-unique") -> None:
        """Raises `ValueError`, since no type is supported."""
        raise ValueError(f"{cb_type!r} channel binding type not implemented")

    def verify_client_post_handshake(self) -> None:
        """Raises `NotImplementedError`."""
        raise NotImplementedError("authentication after the handshake is not supported")


class SSLObject(_Endpoint):
    """A connection that reads one `MemoryBIO` and writes another. It never waits."""

    _incoming: Any
    _outgoing: Any
    server_side = property(lambda self: self._sslobj.is_server)
    server_hostname = property(lambda self: self._sslobj.hostname)

    @classmethod
    def _between(
        cls, incoming: Any, outgoing: Any, context: Any, is_server: bool, hostname: Any, session: Any
    ) -> Any:
        made = cls.__new__(cls)
        made._incoming, made._outgoing, made._context = incoming, outgoing, context
        made._sslobj = Channel(
            context, bool(is_server), checked_hostname(context, is_server, hostname, session)
        )
        return made

    def _receive(self, size: int) -> Any:
        if not (data := self._incoming.read(size)) and not self._incoming.eof:
            raise _want_read()
        return data

    def _transmit(self, data: bytes) -> Any:
        return self._outgoing.write(data)

    def unwrap(self) -> None:
        """Ends TLS."""
        self._sslobj.close(self)


_plain: Any = socket.socket


def _only_plain(name: str) -> Any:
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        if "msg" in name or name == "dup":
            raise NotImplementedError(f"{name} not allowed on instances of {type(self)}")
        if self._sslobj:
            raise ValueError(f"{name} not allowed on instances of {type(self)}")
        return getattr(_plain, name)(self, *args, **kwargs)

    return method


class SSLSocket(_Endpoint, socket.socket):
    """A socket that speaks TLS."""

    _sslobj = None
    server_side: bool
    server_hostname: str | None
    do_handshake_on_connect: bool
    suppress_ragged_eofs: bool
    dup, sendto, recvfrom, recvfrom_into = map(_only_plain, ("dup", "sendto", "recvfrom", "recvfrom_into"))
    sendmsg, recvmsg, recvmsg_into = map(_only_plain, ("sendmsg", "recvmsg", "recvmsg_into"))

    @classmethod
    def _around(
        cls,
        sock: Any,
        context: Any,
        is_server: bool,
        hostname: Any,
        session: Any,
        shakes: bool,
        is_lenient: bool,
    ) -> Any:
        if sock.type != socket.SOCK_STREAM:
            raise NotImplementedError("only stream sockets are supported")
        hostname, timeout = checked_hostname(context, is_server, hostname, session), sock.gettimeout()
        made = cls.__new__(cls)
        _plain.__init__(made, sock.family, sock.type, sock.proto, sock.fileno())
        sock.detach()
        made._context, made.server_side, made.server_hostname = context, is_server, hostname
        made.do_handshake_on_connect, made.suppress_ragged_eofs = shakes, is_lenient
        try:
            if made._is_connected():
                if shakes and timeout == 0:
                    raise ValueError(
                        "do_handshake_on_connect should not be specified for non-blocking sockets"
                    )
                made.settimeout(timeout)
                made._start()
            else:
                made._refuse_leftovers()
                made.settimeout(timeout)
        except BaseException:
            made.close()
            raise
        return made

    def _is_connected(self) -> bool:
        try:
            return self.getpeername() is not None
        except OSError as cause:
            if cause.errno != errno.ENOTCONN:
                raise
            return False

    def _refuse_leftovers(self) -> None:
        """A peer may send and then reset. What it sent must not be read as if it had come through TLS."""
        self.setblocking(False)
        try:
            leftover = _plain.recv(self, 1)
        except OSError as cause:
            if cause.errno not in (errno.ENOTCONN, errno.EINVAL, errno.EAGAIN):
                raise
            return
        if leftover:
            raise SSLError(errno.ENOTCONN, "Closed before TLS handshake with data in recv buffer.")

    def _start(self) -> None:
        self._sslobj = Channel(self._context, self.server_side, self.server_hostname)
        if self.do_handshake_on_connect:
            self.do_handshake()

    def _receive(self, size: int) -> Any:
        try:
            return _plain.recv(self, size)
        except BlockingIOError:
            raise _want_read() from None
        except TimeoutError:
            stage = "read" if self._sslobj and self._sslobj.is_established else "handshake"
            raise TimeoutError(f"The {stage} operation timed out") from None

    def _transmit(self, data: bytes) -> Any:
        try:
            return _plain.send(self, data)
        except BlockingIOError:
            raise SSLWantWriteError(3, "The operation did not complete (write)") from None

    def _read(self, size: int) -> Any:
        try:
            return super()._read(size)
        except SSLEOFError:
            if not (self.suppress_ragged_eofs and self._sslobj and self._sslobj.is_established):
                raise
            return b""

    def _is_secure(self, flags: int) -> bool:
        if self._sslobj and flags:
            raise ValueError(f"non-zero flags not allowed on {type(self)}")
        return self._sslobj is not None

    def recv(self, buflen: int = 1024, flags: int = 0) -> Any:
        return self.read(buflen) if self._is_secure(flags) else _plain.recv(self, buflen, flags)

    def recv_into(self, buffer: Any, nbytes: Any = None, flags: int = 0) -> Any:
        return (
            self.read(nbytes or 0, buffer)
            if self._is_secure(flags)
            else _plain.recv_into(self, buffer, nbytes or 0, flags)
        )

    def send(self, data: Any, flags: int = 0) -> Any:
        return self.write(data) if self._is_secure(flags) else _plain.send(self, data, flags)

    def sendall(self, data: Any, flags: int = 0) -> None:
        self.write(data) if self._is_secure(flags) else _plain.sendall(self, data, flags)

    def sendfile(self, file: Any, offset: int = 0, count: int | None = None) -> int:
        sent = 0
        if offset:
            file.seek(offset)
        while piece := file.read(1 << 16 if count is None else min(count - sent, 1 << 16)):
            self.sendall(piece)
            sent += len(piece)
        return sent

    def _connect(self, method: Any, address: Any) -> Any:
        if self.server_side:
            raise ValueError("can't connect in server-side mode")
        if self._sslobj:
            raise ValueError("attempt to connect already-connected SSLSocket!")
        # The channel comes first, so that nothing can be sent in the clear while a connection is under way.
        self._sslobj = Channel(self._context, False, self.server_hostname)
        try:
            code = method(self, address)
        except OSError as cause:
            self._sslobj = self._sslobj if isinstance(cause, BlockingIOError) else None
            raise
        if not code and self.do_handshake_on_connect:
            self.do_handshake()
        elif code not in (None, 0, errno.EINPROGRESS, errno.EWOULDBLOCK):
            self._sslobj = None
        return code

    def connect(self, addr: Any) -> None:
        self._connect(_plain.connect, addr)

    def connect_ex(self, addr: Any) -> Any:
        return self._connect(_plain.connect_ex, addr)

    def accept(self) -> Any:
        sock, address = _plain.accept(self)
        options = self.do_handshake_on_connect, self.suppress_ragged_eofs
        return self.context.wrap_socket(sock, True, *options), address

    def unwrap(self) -> Any:
        """Ends TLS. The socket that is returned goes on in the clear."""
        self._channel().close(self)
        self._sslobj = None
        return self
