"""The loop's methods for looking up names, and for using sockets without a transport."""

import os
import socket
import sys

from .exceptions import SendfileNotAvailableError
from .futures import release
from .protocols import Protocol
from .selector_events import READ, WRITE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BLOCK = 256 * 1024


def refuse_tls_socket(sock: Any) -> None:
    if (ssl := sys.modules.get("ssl")) and isinstance(sock, ssl.SSLSocket):
        raise TypeError("Socket cannot be of type SSLSocket")


async def getaddrinfo(
    loop: Any, host: Any, port: Any, *, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0
) -> Any:
    """`socket.getaddrinfo`, in another thread."""
    return await loop.run_in_executor(None, socket.getaddrinfo, host, port, family, type, proto, flags)


async def getnameinfo(loop: Any, sockaddr: Any, flags: int = 0) -> Any:
    """`socket.getnameinfo`, in another thread."""
    return await loop.run_in_executor(None, socket.getnameinfo, sockaddr, flags)


async def resolve(loop: Any, address: Any, family: int, kind: int, proto: int = 0, flags: int = 0) -> Any:
    """What `getaddrinfo` gives, which is never empty. A numeric address needs no thread."""
    host, port, *scope = address
    for candidate in [family] if family else [socket.AF_INET, socket.AF_INET6]:
        try:
            socket.inet_pton(candidate, host)
        except OSError, TypeError, ValueError:
            continue
        if isinstance(port, int):
            rest = [*scope, 0, 0][:2] if candidate == socket.AF_INET6 else []
            usual = {socket.SOCK_STREAM: socket.IPPROTO_TCP, socket.SOCK_DGRAM: socket.IPPROTO_UDP}
            return [(candidate, kind, proto or usual.get(kind, 0), "", (host, port, *rest))]  # type: ignore[call-overload]
    if found := await loop.getaddrinfo(host, port, family=family, type=kind, proto=proto, flags=flags):
        return found
    raise OSError(f"getaddrinfo({host!r}) returned empty list")


async def _until_ready(loop: Any, sock: Any, event: int) -> None:
    number, ready = loop._unclaimed(sock.fileno()), loop.create_future()
    handle = loop._watch(number, event, release, ready)
    try:
        await ready
    finally:
        # Otherwise a later wait has taken its place.
        if not handle.cancelled():
            loop._unwatch(number, event)


def _check(loop: Any, sock: Any) -> None:
    refuse_tls_socket(sock)
    if loop.get_debug() and sock.gettimeout() != 0:
        raise ValueError("the socket must be non-blocking")


async def _attempt(loop: Any, sock: Any, event: int, operation: Any, *args: Any) -> Any:
    _check(loop, sock)
    while True:
        try:
            return operation(*args)
        except BlockingIOError:
            pass
        await _until_ready(loop, sock, event)


async def sock_recv(loop: Any, sock: Any, n: int) -> Any:
    """Awaits `sock.recv`."""
    return await _attempt(loop, sock, READ, sock.recv, n)


async def sock_recv_into(loop: Any, sock: Any, buf: Any) -> Any:
    """Awaits `sock.recv_into`."""
    return await _attempt(loop, sock, READ, sock.recv_into, buf)


async def sock_recvfrom(loop: Any, sock: Any, bufsize: int) -> Any:
    """Awaits `sock.recvfrom`."""
    return await _attempt(loop, sock, READ, sock.recvfrom, bufsize)


async def sock_recvfrom_into(loop: Any, sock: Any, buf: Any, nbytes: int = 0) -> Any:
    """Awaits `sock.recvfrom_into`."""
    return await _attempt(loop, sock, READ, sock.recvfrom_into, buf, nbytes or len(buf))


async def sock_sendto(loop: Any, sock: Any, data: Any, address: Any) -> Any:
    """Awaits `sock.sendto`."""
    return await _attempt(loop, sock, WRITE, sock.sendto, data, address)


async def sock_sendall(loop: Any, sock: Any, data: Any) -> None:
    """Awaits `sock.sendall`."""
    rest = memoryview(data).cast("B")
    while rest := rest[await _attempt(loop, sock, WRITE, sock.send, rest) :]:
        pass


async def sock_accept(loop: Any, sock: Any) -> tuple[Any, Any]:
    """Awaits `sock.accept`, and makes the new socket non-blocking."""
    connection, address = await _attempt(loop, sock, READ, sock.accept)
    connection.setblocking(False)
    return connection, address


async def sock_connect(loop: Any, sock: Any, address: Any) -> None:
    """Awaits `sock.connect`."""
    _check(loop, sock)
    if sock.family in (socket.AF_INET, socket.AF_INET6):
        address = (await resolve(loop, address, sock.family, sock.type, sock.proto))[0][4]
    try:
        sock.connect(address)
        return
    except BlockingIOError:
        pass
    await _until_ready(loop, sock, WRITE)
    if code := sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
        raise OSError(code, f"Connect call failed {address}")


async def _copy_file(file: Any, offset: int, count: int | None, fallback: bool, send: Any) -> int:
    if "b" not in getattr(file, "mode", "b"):
        raise ValueError("file should be opened in binary mode")
    for name, value, least, kind in (("count", count, 1, "positive"), ("offset", offset, 0, "non-negative")):
        if (name == "offset" or value is not None) and not (isinstance(value, int) and value >= least):
            error = ValueError if isinstance(value, int) else TypeError
            raise error(f"{name} must be a {kind} integer (got {value!r})")
    if not fallback:
        try:
            os.fstat(file.fileno())
        except AttributeError, OSError:
            raise SendfileNotAvailableError("not a regular file") from None
    file.seek(offset)
    sent = 0
    try:
        while block := file.read(_BLOCK if count is None else min(_BLOCK, count - sent)):
            await send(block)
            sent += len(block)
    finally:
        file.seek(offset + sent)
    return sent


async def sock_sendfile(
    loop: Any, sock: Any, file: Any, offset: int = 0, count: int | None = None, *, fallback: bool = True
) -> int:
    """Sends a file over a socket, and gives the number of bytes."""
    _check(loop, sock)
    if sock.type != socket.SOCK_STREAM:
        raise ValueError("only SOCK_STREAM type sockets are supported")
    return await _copy_file(file, offset, count, fallback, lambda block: loop.sock_sendall(sock, block))


class _Sender(Protocol):
    """Stands in for a transport's protocol while a file is sent, to learn when the transport has room."""

    def __init__(self, loop: Any, transport: Any) -> None:
        self._loop, self._transport, self.protocol = loop, transport, transport.get_protocol()
        self._room = loop.create_future()
        self._owes_resumption = transport.get_write_buffer_size() > transport.get_write_buffer_limits()[1]
        if not self._owes_resumption:
            release(self._room)

    def pause_writing(self) -> None:
        self._room = self._loop.create_future()

    def resume_writing(self) -> None:
        release(self._room)
        if self._owes_resumption:
            self._owes_resumption = False
            self.protocol.resume_writing()

    def connection_lost(self, error: Any) -> None:
        release(self._room)
        self.protocol.connection_lost(error)

    async def send(self, block: bytes) -> None:
        self._transport.write(block)
        await self._room
        if self._transport.is_closing():
            raise ConnectionError("Connection closed by peer")


async def sendfile(
    loop: Any, transport: Any, file: Any, offset: int = 0, count: int | None = None, *, fallback: bool = True
) -> int:
    """Sends a file over a transport, and gives the number of bytes."""
    if transport.is_closing():
        raise RuntimeError("Transport is closing")
    sender, was_reading = _Sender(loop, transport), transport.is_reading()
    transport.pause_reading()
    transport.set_protocol(sender)
    try:
        return await _copy_file(file, offset, count, fallback, sender.send)
    finally:
        transport.set_protocol(sender.protocol)
        if was_reading:
            transport.resume_reading()
