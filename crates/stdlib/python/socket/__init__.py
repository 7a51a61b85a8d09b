"""Sockets, and the names of hosts and services."""

# The checker knows `_socket` as CPython has it.
# mypy: disable-error-code="assignment, attr-defined, misc, no-redef, override"

import _socket
import io
import os
import sys
from _socket import *
from enum import IntEnum, IntFlag

from _lazy_names import exports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

error, timeout, SocketType, has_ipv6 = OSError, TimeoutError, _socket.socket, True
# Most messages are short, and a buffer is cleared before each read.
_BUFFER_SIZE = 16 << 10
# Stands for no timeout being given, where None would mean waiting for ever.
_GLOBAL_DEFAULT_TIMEOUT: Any = object()


def _enumeration(base: Any, name: str, prefix: str) -> Any:
    made = base(
        name, {key: value for key, value in vars(_socket).items() if key.startswith(prefix)}, module=__name__
    )
    globals().update(made.__members__)
    return made


AddressFamily, SocketKind = (
    _enumeration(IntEnum, "AddressFamily", "AF_"),
    _enumeration(IntEnum, "SocketKind", "SOCK_"),
)
MsgFlag, AddressInfo = _enumeration(IntFlag, "MsgFlag", "MSG_"), _enumeration(IntFlag, "AddressInfo", "AI_")
_FAMILIES, _KINDS = ({int(member): member for member in kind} for kind in (AddressFamily, SocketKind))


class socket(_socket.socket):
    """An end of a connection, or a place where connections or datagrams arrive."""

    # The files from `makefile` keep the descriptor open after `close`. Libraries use these two names.
    __slots__ = "__weakref__", "_closed", "_io_refs"

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None) -> None:
        _socket.socket.__init__(self, family, type, proto, fileno)
        self._io_refs, self._closed = 0, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def __repr__(self) -> str:
        state = " [closed]" if getattr(self, "_closed", False) else ""
        text = f"<{type(self).__module__}.{type(self).__qualname__}{state} fd={self.fileno()}"
        text += f", family={self.family}, type={self.type}, proto={self.proto}"
        for label, ask in ("laddr", self.getsockname), ("raddr", self.getpeername):
            try:
                text += f", {label}={address}" if not state and (address := ask()) else ""
            except OSError:
                pass
        return text + ">"

    def __getstate__(self) -> Any:
        raise TypeError(f"cannot pickle {type(self).__name__!r} object")

    @property
    def family(self) -> Any:
        return _FAMILIES.get(number := super().family, number)

    @property
    def type(self) -> Any:
        return _KINDS.get(number := super().type, number)

    def dup(self) -> Self:
        """Another socket for the same connection."""
        copy = self.__class__(self.family, self.type, self.proto, fileno=os.dup(self.fileno()))
        copy.settimeout(self.gettimeout())
        return copy

    def accept(self) -> tuple[socket, Any]:
        """Waits for a connection, and returns a socket for it and the address of its other end."""
        fd, address = self._accept()
        return socket(self.family, self.type, self.proto, fd), address

    def makefile(
        self,
        mode: str = "r",
        buffering: int | None = None,
        *,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
    ) -> Any:
        """A file that reads or writes the socket. The arguments are those of `open`."""
        if mode.strip("rwb"):
            raise ValueError(f"invalid mode {mode!r} (only r, w, b allowed)")
        if buffering == 0 and "b" not in mode:
            raise ValueError("unbuffered streams must be binary")
        writes = "w" in mode
        reads = "r" in mode or not writes
        stream: Any = SocketIO(self, "r" * reads + "w" * writes)
        self._io_refs += 1
        if buffering != 0:
            size = _BUFFER_SIZE if buffering is None or buffering < 0 else buffering
            if reads and writes:
                stream = io.BufferedRWPair(stream, stream, size)
            else:
                stream = (io.BufferedReader if reads else io.BufferedWriter)(stream, size)
        if "b" not in mode:
            stream = io.TextIOWrapper(stream, encoding, errors, newline)
            stream.mode = mode
        return stream

    def sendfile(self, file: Any, offset: int = 0, count: int | None = None) -> int:
        """Sends a binary file from `offset`, to its end or for `count` bytes. Returns how many went."""
        if "b" not in getattr(file, "mode", "b"):
            raise ValueError("file should be opened in binary mode")
        if self.type != _socket.SOCK_STREAM:
            raise ValueError("only SOCK_STREAM type sockets are supported")
        if count is not None and not (isinstance(count, int) and count > 0):
            complaint = ValueError if isinstance(count, int) else TypeError
            raise complaint(f"count must be a positive integer (got {count!r})")
        if self.gettimeout() == 0:
            raise ValueError("non-blocking sockets are not supported")
        sent, wanted = 0, count or sys.maxsize
        if offset:
            file.seek(offset)
        try:
            while sent < wanted and (block := memoryview(file.read(min(wanted - sent, 256 << 10)))):
                while block:
                    went = self.send(block)
                    sent, block = sent + went, block[went:]
        finally:
            if sent and hasattr(file, "seek"):
                file.seek(offset + sent)
        return sent

    def _decref_socketios(self) -> None:
        self._io_refs = max(self._io_refs - 1, 0)
        if self._closed:
            self.close()

    def _real_close(self) -> None:
        _socket.socket.close(self)

    def close(self) -> None:
        """Closes it, once the files that were made from it are closed too."""
        self._closed = True
        if not self._io_refs:
            self._real_close()

    def detach(self) -> int:
        """Gives up the descriptor without closing it, and returns it."""
        self._closed = True
        return super().detach()

    def get_inheritable(self) -> bool:
        """Whether programs that this process runs get the socket."""
        return os.get_inheritable(self.fileno())

    def set_inheritable(self, inheritable: bool) -> None:
        """Sets whether programs that this process runs get the socket."""
        os.set_inheritable(self.fileno(), inheritable)


class SocketIO(io.RawIOBase):
    """A socket as an unbuffered file."""

    def __init__(self, sock: socket, mode: str) -> None:
        if mode.removesuffix("b") not in ("r", "w", "rw"):
            raise ValueError(f"invalid mode: {mode!r}")
        self._sock: Any = sock
        self._mode, self._has_timed_out = mode.removesuffix("b") + "b", False

    def _allows(self, letter: str) -> bool:
        if self.closed:
            raise ValueError("I/O operation on closed socket.")
        return letter in self._mode

    def readable(self) -> bool:
        return self._allows("r")

    def writable(self) -> bool:
        return self._allows("w")

    def seekable(self) -> bool:
        return self._allows("s")

    def readinto(self, b: Any) -> Any:
        if not self._allows("r"):
            raise io.UnsupportedOperation("File or stream is not readable.")
        # A buffer above may have lost track of a part of what came.
        if self._has_timed_out:
            raise OSError("cannot read from timed out object")
        try:
            return self._sock.recv_into(b)
        except BlockingIOError:
            return None
        except TimeoutError:
            self._has_timed_out = True
            raise

    def write(self, b: Any) -> Any:
        if not self._allows("w"):
            raise io.UnsupportedOperation("File or stream is not writable.")
        try:
            return self._sock.send(b)
        except BlockingIOError:
            return None

    def fileno(self) -> Any:
        self._allows("")
        return self._sock.fileno()

    @property
    def name(self) -> Any:
        return -1 if self.closed else self.fileno()

    @property
    def mode(self) -> str:
        return self._mode

    def close(self) -> None:
        if not self.closed:
            super().close()
            sock, self._sock = self._sock, None
            sock._decref_socketios()


close, dup = os.close, os.dup


def fromfd(fd: int, family: int, type: int, proto: int = 0) -> socket:
    """A socket for a copy of a descriptor."""
    return socket(family, type, proto, os.dup(fd))


def socketpair(
    family: int | None = None, type: int = _socket.SOCK_STREAM, proto: int = 0
) -> tuple[socket, socket]:
    """Two sockets that are connected to each other."""
    family = _socket.AF_UNIX if family is None else family
    first, second = _socket._pair(family, type, proto)
    return socket(family, type, proto, first), socket(family, type, proto, second)


def getaddrinfo(
    host: Any, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0
) -> list[Any]:
    """The ways to reach a service: each a family, a type, a protocol, a canonical name and an address."""
    found = _socket.getaddrinfo(host, port, family, type, proto, flags)
    return [(_FAMILIES.get(family, family), _KINDS.get(kind, kind), *rest) for family, kind, *rest in found]


def create_connection(
    address: tuple[Any, Any],
    timeout: float | None = _GLOBAL_DEFAULT_TIMEOUT,
    source_address: Any = None,
    *,
    all_errors: bool = False,
) -> socket:
    """A socket that is connected to the first of a host's addresses that answers."""
    (host, port), failures = address, []
    for family, kind, proto, _, target in getaddrinfo(host, port, 0, _socket.SOCK_STREAM):
        attempt = None
        try:
            attempt = socket(family, kind, proto)
            if timeout is not _GLOBAL_DEFAULT_TIMEOUT:
                attempt.settimeout(timeout)
            if source_address:
                attempt.bind(source_address)
            attempt.connect(target)
        except BaseException as failure:
            if attempt is not None:
                attempt.close()
            if not isinstance(failure, OSError):
                raise
            failures.append(failure)
        else:
            failures.clear()
            return attempt
    try:
        if not failures:
            raise OSError("getaddrinfo returns an empty list")
        raise ExceptionGroup("create_connection failed", failures) if all_errors else failures[-1]
    finally:
        # Their tracebacks lead back to this frame.
        failures.clear()


def has_dualstack_ipv6() -> bool:
    """Whether one socket can take both IPv4 and IPv6 connections."""
    try:
        with socket(_socket.AF_INET6) as trial:
            trial.setsockopt(_socket.IPPROTO_IPV6, _socket.IPV6_V6ONLY, 0)
    except OSError:
        return False
    return True


def create_server(
    address: Any,
    *,
    family: int = _socket.AF_INET,
    backlog: int | None = None,
    reuse_port: bool = False,
    dualstack_ipv6: bool = False,
) -> socket:
    """A TCP socket that is listening at an address."""
    if dualstack_ipv6 and not has_dualstack_ipv6():
        raise ValueError("dualstack_ipv6 not supported on this platform")
    if dualstack_ipv6 and family != _socket.AF_INET6:
        raise ValueError("dualstack_ipv6 requires AF_INET6 family")
    server = socket(family)
    try:
        server.setsockopt(_socket.SOL_SOCKET, _socket.SO_REUSEADDR, 1)
        if reuse_port and family != _socket.AF_UNIX:
            server.setsockopt(_socket.SOL_SOCKET, _socket.SO_REUSEPORT, 1)
        if family == _socket.AF_INET6:
            server.setsockopt(_socket.IPPROTO_IPV6, _socket.IPV6_V6ONLY, not dualstack_ipv6)
        try:
            server.bind(address)
        except OSError as failure:
            raise OSError(
                failure.errno, f"{failure.strerror} (while attempting to bind on address {address!r})"
            ) from None
        server.listen(*() if backlog is None else (backlog,))
    except BaseException:
        server.close()
        raise
    return server


def send_fds(sock: socket, buffers: Any, fds: Any, flags: int = 0, address: Any = None) -> int:
    """Sends descriptors along with some data, over a Unix socket."""
    packed = b"".join(fd.to_bytes(4, sys.byteorder, signed=True) for fd in fds)
    return sock.sendmsg(buffers, [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)], flags, address)


def recv_fds(sock: socket, bufsize: int, maxfds: int, flags: int = 0) -> tuple[bytes, list[int], int, Any]:
    """The data, the descriptors, the flags and the sender's address of one message."""
    data, items, flags, address = sock.recvmsg(bufsize, _socket.CMSG_LEN(4 * maxfds), flags)
    rights = (item for *kind, item in items if kind == [_socket.SOL_SOCKET, _socket.SCM_RIGHTS])
    return (
        data,
        [fd for item in rights for fd in memoryview(item[: len(item) & ~3]).cast("i")],
        flags,
        address,
    )


_NAMES = (
    "getfqdn gethostbyaddr gethostbyname_ex getprotobyname getservbyname getservbyport htonl htons "
    "if_indextoname "
    "if_nametoindex inet_ntoa ntohl ntohs"
)
_IMPORTED = "IntEnum", "IntFlag", "TYPE_CHECKING", "exports", "io", "os", "sys"
__all__ = [name for name in [*globals(), *_NAMES.split()] if name[0] != "_" and name not in _IMPORTED]
__getattr__, __dir__ = exports(globals(), {"socket._names": _NAMES})
