"""Servers: listening sockets that give each connection a transport and a protocol."""

import errno
import os
import socket

from ._connections import attach, bind, check_stream, remove_stale_socket, tls_settings
from ._sockets import resolve
from .events import AbstractServer
from .exceptions import CancelledError
from .futures import release
from .selector_events import READ
from .tasks import sleep
from .trsock import TransportSocket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OUT_OF_RESOURCES = errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM
_RETRY_SECONDS = 1


class Server(AbstractServer):
    """Accepts connections until it is closed."""

    __module__ = "asyncio.base_events"
    _is_serving = False
    _forever: Any = None
    # The path and the inode of a socket file to remove at the end.
    _file: Any = None

    def __init__(self, loop: Any, sockets: list[Any], protocol_factory: Any, tls: Any, backlog: int) -> None:
        self._loop, self._protocol_factory, self._tls, self._backlog = loop, protocol_factory, tls, backlog
        self._sockets: list[Any] | None = sockets
        self._clients: set[Any] = set()
        self._waiters: list[Any] = []
        for sock in sockets:
            sock.setblocking(False)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} sockets={self.sockets!r}>"

    @property
    def sockets(self) -> tuple[Any, ...]:
        """The sockets that it listens on."""
        return tuple(map(TransportSocket, self._sockets or ()))

    def get_loop(self) -> Any:
        """The loop that it belongs to."""
        return self._loop

    def is_serving(self) -> bool:
        """Whether it is accepting connections."""
        return self._is_serving

    def _start(self) -> None:
        for sock in () if self._is_serving else self._sockets or ():
            self._is_serving = True
            sock.listen(self._backlog)
            self._watch(sock)

    def _watch(self, sock: Any) -> None:
        if self._is_serving:
            self._loop._watch(sock.fileno(), READ, self._accept, sock)

    def _accept(self, listener: Any) -> None:
        for _ in range(self._backlog + 1):
            try:
                sock = listener.accept()[0]
            except BlockingIOError:
                return
            except ConnectionAbortedError:
                continue
            except OSError as error:
                if error.errno not in _OUT_OF_RESOURCES:
                    raise
                details = {"exception": error, "socket": TransportSocket(listener)}
                self._loop.call_exception_handler(
                    {"message": "socket.accept() out of system resource"} | details
                )
                # The socket stays ready, so the loop would spin.
                self._loop._unwatch(listener.fileno(), READ)
                self._loop.call_later(_RETRY_SECONDS, self._watch, listener)
                return
            self._admit(sock)

    def _admit(self, sock: Any) -> None:
        try:
            transport = attach(self._loop, sock, self._protocol_factory(), self._tls, None)[0]
        except Exception as error:  # noqa: BLE001
            sock.close()
            if not isinstance(error, OSError):
                message = "Error on transport creation for incoming connection"
                self._loop.call_exception_handler({"message": message, "exception": error})
        else:
            transport._server = self
            self._clients.add(transport)

    def _detach(self, transport: Any) -> None:
        self._clients.discard(transport)
        while self._waiters and self._sockets is None and not self._clients:
            release(self._waiters.pop(0))

    async def start_serving(self) -> None:
        """Begins to accept connections."""
        self._start()
        await sleep(0)

    async def serve_forever(self) -> None:
        """Accepts connections until this is cancelled, which closes the server."""
        if self._forever is not None:
            raise RuntimeError(f"server {self!r} is already being awaited on serve_forever()")
        if self._sockets is None:
            raise RuntimeError(f"server {self!r} is closed")
        self._start()
        self._forever = self._loop.create_future()
        try:
            await self._forever
        except CancelledError:
            self.close()
            self.close_clients()
            await self.wait_closed()
            raise
        finally:
            self._forever = None

    def close(self) -> None:
        """Stops listening. The connections stay open."""
        sockets, self._sockets, self._is_serving = self._sockets, None, False
        for sock in sockets or ():
            self._loop._unwatch(sock.fileno(), READ)
            sock.close()
        if sockets and self._file and _identify(self._file[0]) == self._file:
            os.remove(self._file[0])
        if self._forever is not None:
            self._forever.cancel()
        self._detach(None)

    def close_clients(self) -> None:
        """Closes every connection, once it has written what it holds."""
        for transport in [*self._clients]:
            transport.close()

    def abort_clients(self) -> None:
        """Closes every connection now."""
        for transport in [*self._clients]:
            transport.abort()

    async def wait_closed(self) -> None:
        """Waits until the server is closed and its last connection has ended."""
        if self._sockets is not None or self._clients:
            self._waiters.append(closed := self._loop.create_future())
            await closed


def _identify(path: Any) -> Any:
    try:
        return path, os.stat(path).st_ino
    except OSError, ValueError:
        return None


def _server_settings(ssl: Any, handshake: Any, shutdown: Any) -> Any:
    if isinstance(ssl, bool):
        raise TypeError("ssl argument must be an SSLContext or None")
    return tls_settings(ssl, True, None, handshake, shutdown)


def _bind_all(entries: list[Any], options: list[int]) -> list[Any]:
    """Leaves out the families and addresses that this machine does not have, unless that is all of them."""
    sockets: list[Any] = []
    for family, kind, proto, _, address in entries:
        try:
            sockets.append(None)
            sockets[-1] = sock = socket.socket(family, kind, proto)
            for option in options:
                sock.setsockopt(socket.SOL_SOCKET, option, 1)
            if family == socket.AF_INET6:
                sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
            bind(sock, address)
        except BaseException as error:
            is_absent = getattr(error, "errno", None) in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL)
            for unwanted in filter(None, [sockets.pop()] if is_absent else sockets):
                unwanted.close()
            if not is_absent:
                raise
    if not sockets:
        raise OSError(f"could not bind on any address out of {[it[4] for it in entries]!r}")
    return sockets


async def create_server(
    loop: Any,
    protocol_factory: Any,
    host: Any = None,
    port: Any = None,
    *,
    family: int = socket.AF_UNSPEC,
    flags: int = socket.AI_PASSIVE,
    sock: Any = None,
    backlog: int = 100,
    ssl: Any = None,
    reuse_address: bool | None = None,
    reuse_port: bool | None = None,
    keep_alive: bool | None = None,
    ssl_handshake_timeout: float | None = None,
    ssl_shutdown_timeout: float | None = None,
    start_serving: bool = True,
) -> Server:
    """A server on a port of one host, of several or of all, or else on a socket."""
    tls = _server_settings(ssl, ssl_handshake_timeout, ssl_shutdown_timeout)
    if host is None and port is None:
        if sock is None:
            raise ValueError("Neither host/port nor sock were specified")
        check_stream(sock)
        sockets = [sock]
    elif sock is not None:
        raise ValueError("host/port and sock can not be specified at the same time")
    else:
        hosts = [host or None] if isinstance(host, str | bytes | None) else host
        found = [await resolve(loop, (it, port), family, socket.SOCK_STREAM, 0, flags) for it in hosts]
        wishes = {socket.SO_REUSEADDR: reuse_address is None or reuse_address}
        wishes |= {socket.SO_REUSEPORT: bool(reuse_port), socket.SO_KEEPALIVE: bool(keep_alive)}
        entries = [*dict.fromkeys(entry for entries in found for entry in entries)]
        sockets = _bind_all(entries, [option for option, is_wanted in wishes.items() if is_wanted])
    server = Server(loop, sockets, protocol_factory, tls, backlog)
    if start_serving:
        await server.start_serving()
    return server


async def create_unix_server(
    loop: Any,
    protocol_factory: Any,
    path: Any = None,
    *,
    sock: Any = None,
    backlog: int = 100,
    ssl: Any = None,
    ssl_handshake_timeout: float | None = None,
    ssl_shutdown_timeout: float | None = None,
    start_serving: bool = True,
    cleanup_socket: bool = True,
) -> Server:
    """A server on a path, or else on a socket."""
    tls = _server_settings(ssl, ssl_handshake_timeout, ssl_shutdown_timeout)
    if path is None:
        if sock is None:
            raise ValueError("path was not specified, and no sock specified")
        check_stream(sock, socket.AF_UNIX)
    elif sock is not None:
        raise ValueError("path and sock can not be specified at the same time")
    else:
        sock = socket.socket(socket.AF_UNIX)
        try:
            remove_stale_socket(path := os.fspath(path))
            sock.bind(path)
        except BaseException as error:
            sock.close()
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise OSError(errno.EADDRINUSE, f"Address {path!r} is already in use") from None
            raise
    server = Server(loop, [sock], protocol_factory, tls, backlog)
    server._file = _identify(sock.getsockname()) if cleanup_socket else None
    if start_serving:
        await server.start_serving()
    return server
