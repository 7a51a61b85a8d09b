"""Connections that carry whole messages, as bytes or as pickled objects."""

import os
import socket
from _multiprocessing import await_readable

from . import reduction, util
from .context import AuthenticationError, BufferTooShort

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__all__ = ["Client", "Listener", "Pipe", "wait"]

families = ["AF_INET", "AF_UNIX"]
# A message follows its length in 4 bytes, or else this and its length in 8.
_LONG = b"\xff" * 4
_JOINED, _CHUNK = 1 << 14, 1 << 18
_CHALLENGE, _WELCOME, _FAILURE = b"#CHALLENGE#", b"#WELCOME#", b"#FAILURE#"
_DIGESTS = b"md5", b"sha256", b"sha384", b"sha3_256", b"sha3_384"


class Connection:
    """One end of a pipe or a socket."""

    _handle: int | None = None

    def __init__(self, handle: int, readable: bool = True, writable: bool = True) -> None:
        if handle < 0:
            raise ValueError("invalid handle")
        if not (readable or writable):
            raise ValueError("at least one of `readable` and `writable` must be True")
        self._handle, self._readable, self._writable = handle, readable, writable

    def __del__(self, close: Any = os.close) -> None:
        if self._handle is not None:
            close(self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    closed = property(lambda self: self._handle is None)
    readable = property(lambda self: self._readable)
    writable = property(lambda self: self._writable)

    def fileno(self) -> int:
        if self._handle is None:
            raise OSError("handle is closed")
        return self._handle

    def close(self) -> None:
        handle, self._handle = self._handle, None
        if handle is not None:
            os.close(handle)

    def _for(self, is_allowed: bool) -> int:
        fd = self.fileno()
        if not is_allowed:
            raise OSError(f"connection is {'read' if self._readable else 'write'}-only")
        return fd

    def _send(self, message: Any) -> None:
        fd, size = self._for(self._writable), len(message)
        header = size.to_bytes(4) if size < 2**31 else _LONG + size.to_bytes(8)
        for part in (header + message,) if size <= _JOINED else (header, message):
            while (count := os.write(fd, part)) < len(part):
                part = memoryview(part)[count:]

    def _read(self, size: int, is_first: bool = False) -> bytes:
        parts = []
        while size:
            parts.append(os.read(self.fileno(), min(size, _CHUNK)))
            if not parts[-1]:
                raise EOFError if is_first and len(parts) == 1 else OSError("got end of file during message")
            size -= len(parts[-1])
        return b"".join(parts)

    def send_bytes(self, buf: Any, offset: int = 0, size: int | None = None) -> None:
        """Sends a buffer, or a part of it, as one message."""
        view = memoryview(buf).cast("B")
        end = len(view) if size is None else offset + size
        if not 0 <= offset <= end <= len(view):
            raise ValueError("offset and size must lie within the buffer")
        self._send(view[offset:end])

    def send(self, obj: Any) -> None:
        """Sends an object, pickled."""
        self._for(self._writable)
        self._send(reduction.ForkingPickler.dumps(obj))

    def recv_bytes(self, maxlength: int | None = None) -> bytes:
        """The next message. One that is longer than `maxlength` ends all reading."""
        self._for(self._readable)
        if maxlength is not None and maxlength < 0:
            raise ValueError("negative maxlength")
        header = self._read(4, is_first=True)
        size = int.from_bytes(self._read(8) if header == _LONG else header)
        if maxlength is not None and size > maxlength:
            self._readable = False
            if not self._writable:
                self.close()
            raise OSError("bad message length")
        return self._read(size)

    def recv_bytes_into(self, buf: Any, offset: int = 0) -> int:
        """Puts the next message in a buffer, and returns its length."""
        with memoryview(buf) as given, given.cast("B") as view:
            if not 0 <= offset <= len(view):
                raise ValueError("negative offset" if offset < 0 else "offset too large")
            if offset + len(message := self.recv_bytes()) > len(view):
                raise BufferTooShort(message)
            view[offset : offset + len(message)] = message
        return len(message)

    def recv(self) -> Any:
        """The next object."""
        return reduction.ForkingPickler.loads(self.recv_bytes())

    def poll(self, timeout: float | None = 0.0) -> bool:
        """Whether there is something to read, or will be within that many seconds."""
        return bool(await_readable([self._for(self._readable)], timeout))


reduction.register(
    Connection,
    lambda it: (reduction.rebuild, (Connection, reduction.DupFd(it.fileno()), it.readable, it.writable)),
)


def _connection(end: socket.socket) -> Connection:
    end.setblocking(True)
    return Connection(end.detach())


def Pipe(duplex: bool = True) -> tuple[Connection, Connection]:
    """Two ends. Unless it is `duplex`, the first only receives and the second only sends."""
    if duplex:
        first, second = socket.socketpair()
        return _connection(first), _connection(second)
    reader, writer = os.pipe()
    return Connection(reader, writable=False), Connection(writer, readable=False)


def wait(object_list: Any, timeout: float | None = None) -> list[Any]:
    """Those of the connections, sockets and sentinels that are ready, once any is or the time is up."""
    by_number = {it if isinstance(it, int) else it.fileno(): it for it in object_list}
    return [by_number[fd] for fd in await_readable(list(by_number), timeout)]


def _socket_for(address: Any, family: str | None, authkey: Any) -> socket.socket:
    if not isinstance(authkey, bytes | None):
        raise TypeError("authkey should be a byte string")
    if not isinstance(address, tuple | str | bytes | None):
        raise ValueError(f"address type of {address!r} unrecognized")  # noqa: TRY004
    if (family := family or families[not isinstance(address, tuple)]) not in families:
        raise ValueError(f"Family {family} is not recognized.")
    made = socket.socket(getattr(socket, family))
    made.setblocking(True)
    return made


def _remove_socket(path: str, is_in_own_folder: bool) -> None:
    try:
        os.unlink(path)
        if is_in_own_folder:
            os.rmdir(os.path.dirname(path))
    except FileNotFoundError:
        pass


class Listener:
    """Accepts connections at an address, from those who have `authkey` if there is one."""

    last_accepted: Any = None

    def __init__(
        self, address: Any = None, family: str | None = None, backlog: int = 1, authkey: Any = None
    ) -> None:
        self._socket: Any = _socket_for(address, family, authkey)
        self._authkey, is_made_up = authkey, not address
        if is_made_up and self._socket.family == socket.AF_UNIX:
            import tempfile

            # Only this user can enter the folder. A long `TMPDIR` would not fit in an address.
            is_short = len(tempfile.gettempdir()) < 60
            address = os.path.join(
                tempfile.mkdtemp(prefix="pymp-", dir=None if is_short else "/tmp"), "listener"
            )
        try:
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            self._socket.bind(address or ("localhost", 0))
            self._socket.listen(backlog)
        except BaseException:
            self._socket.close()
            raise
        self.address = self._socket.getsockname()
        is_file = isinstance(self.address, str)
        self._remove = is_file and util.Finalize(
            self, _remove_socket, (self.address, is_made_up), exitpriority=0
        )

    def accept(self) -> Connection:
        """Waits for the next connection."""
        if self._socket is None:
            raise OSError("listener is closed")
        end, self.last_accepted = self._socket.accept()
        connection = _connection(end)
        if self._authkey is not None:
            deliver_challenge(connection, self._authkey)
            answer_challenge(connection, self._authkey)
        return connection

    def close(self) -> None:
        listening, self._socket = self._socket, None
        if listening:
            listening.close()
        if self._remove:
            self._remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


def Client(address: Any, family: str | None = None, authkey: Any = None) -> Connection:
    """A connection to a `Listener`."""
    with _socket_for(address, family, authkey) as end:
        end.connect(address)
        connection = _connection(end)
    if authkey is not None:
        answer_challenge(connection, authkey)
        deliver_challenge(connection, authkey)
    return connection


def _proof(authkey: bytes, challenge: bytes) -> bytes:
    """A challenge starts with the name of a digest in braces, and so does its answer."""
    import hmac

    name = challenge[1:].partition(b"}")[0]
    if challenge[:1] != b"{" or name not in _DIGESTS or len(challenge) < 20:
        raise AuthenticationError("the challenge is malformed")
    return b"{%s}%s" % (name, hmac.digest(authkey, challenge, name.decode()))


def deliver_challenge(connection: Connection, authkey: bytes, digest_name: str = "sha256") -> None:
    """Has the other end prove that it has the key."""
    import hmac

    connection.send_bytes(_CHALLENGE + (challenge := b"{%s}%s" % (digest_name.encode(), os.urandom(40))))
    is_right = hmac.compare_digest(connection.recv_bytes(256), _proof(authkey, challenge))
    connection.send_bytes(_WELCOME if is_right else _FAILURE)
    if not is_right:
        raise AuthenticationError("digest received was wrong")


def answer_challenge(connection: Connection, authkey: bytes) -> None:
    """Proves to the other end that this one has the key."""
    if not (message := connection.recv_bytes(256)).startswith(_CHALLENGE):
        raise AuthenticationError(f"Protocol error, expected challenge: {message=}")
    connection.send_bytes(_proof(authkey, message.removeprefix(_CHALLENGE)))
    if connection.recv_bytes(256) != _WELCOME:
        raise AuthenticationError("digest sent was rejected")
