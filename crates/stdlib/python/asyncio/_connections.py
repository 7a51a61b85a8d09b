"""The loop's methods for making connections."""

import os
import socket
import stat
from itertools import zip_longest

from ._channels import DatagramSocketTransport, SocketTransport, established
from ._sockets import refuse_tls_socket, resolve
from ._waiting import FIRST_COMPLETED, wait

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def tls_settings(ssl: Any, is_server: bool, name: str | None, handshake: Any, shutdown: Any) -> Any:
    """What `_tls` needs to know, or None for a plain connection."""
    options = {"server_hostname": name, "ssl_handshake_timeout": handshake, "ssl_shutdown_timeout": shutdown}
    for option, value in options.items():
        if value is not None and not ssl:
            raise ValueError(f"{option} is only meaningful with ssl")
    if not ssl:
        return None
    from ._tls import Settings

    return Settings(ssl, is_server, name, handshake, shutdown)


def check_stream(sock: Any, family: int | None = None) -> None:
    refuse_tls_socket(sock)
    if sock.type != socket.SOCK_STREAM or family not in (None, sock.family):
        raise ValueError(f"A {'UNIX Domain ' * (family is not None)}Stream Socket was expected, got {sock!r}")


def attach(loop: Any, sock: Any, protocol: Any, tls: Any, waiter: Any) -> tuple[Any, Any]:
    """Gives a socket its transport, and the one that the protocol sees."""
    sock.setblocking(False)
    if tls is None:
        transport = SocketTransport(loop, sock, protocol, waiter)
        return transport, transport
    secure = tls.make_transport(loop, protocol, waiter)
    return SocketTransport(loop, sock, secure.wire), secure


async def _open(loop: Any, sock: Any, protocol_factory: Any, tls: Any) -> tuple[Any, Any]:
    try:
        protocol, waiter = protocol_factory(), loop.create_future()
        raw, transport = attach(loop, sock, protocol, tls, waiter)
    except BaseException:
        sock.close()
        raise
    await established(raw, waiter)
    return transport, protocol


def bind(sock: Any, address: Any) -> None:
    try:
        sock.bind(address)
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise OSError(
            error.errno, f"error while attempting to bind on address {address!r}: {reason}"
        ) from None


def remove_stale_socket(path: Any) -> None:
    try:
        if path[:1] not in ("\0", b"\0") and stat.S_ISSOCK(os.stat(path).st_mode):
            os.remove(path)
    except FileNotFoundError:
        return


async def _dial(loop: Any, target: Any, sources: Any = None, options: Any = ()) -> Any:
    """A socket that is connected to an entry from `getaddrinfo`, if that has an address."""
    family, kind, proto, _, address = target
    sock = socket.socket(family, kind, proto)
    try:
        sock.setblocking(False)
        for option in options:
            sock.setsockopt(socket.SOL_SOCKET, option, 1)
        if sources is not None:
            if not (matching := [it[4] for it in sources if it[0] == family]):
                raise OSError(f"no matching local address with family={family!r} found")
            bind(sock, matching[0])
        if address is not None:
            await loop.sock_connect(sock, address)
    except BaseException:
        sock.close()
        raise
    return sock


def _alternate_families(targets: list[Any], head_start: int) -> list[Any]:
    families = [
        [it for it in targets if it[0] == family] for family in dict.fromkeys(it[0] for it in targets)
    ]
    first, families[0] = families[0][: head_start - 1], families[0][head_start - 1 :]
    return first + [it for row in zip_longest(*families) for it in row if it is not None]


async def _race(loop: Any, targets: list[Any], sources: Any, delay: float, errors: list[Exception]) -> Any:
    """Starts each attempt when the last has failed or has had `delay`. The first to connect wins."""
    running: list[Any] = []
    try:
        while targets or running:
            if targets:
                running.append(loop.create_task(_dial(loop, targets.pop(0), sources)))
            await wait(running, timeout=delay if targets else None, return_when=FIRST_COMPLETED)
            for attempt in [it for it in running if it.done()]:
                running.remove(attempt)
                try:
                    return attempt.result()
                except OSError as error:
                    errors.append(error)
    finally:
        for loser in running:
            if not loser.cancel() and not loser.cancelled() and loser.exception() is None:
                loser.result().close()


async def _dial_any(
    loop: Any, targets: list[Any], sources: Any, delay: float | None, all_errors: bool
) -> Any:
    errors: list[Exception] = []
    if delay is not None and (sock := await _race(loop, targets, sources, delay, errors)):
        return sock
    for target in targets:
        try:
            return await _dial(loop, target, sources)
        except OSError as error:
            errors.append(error)
    try:
        if all_errors:
            raise ExceptionGroup("create_connection failed", errors)
        if len({str(it) for it in errors}) == 1:
            raise errors[0]
        raise OSError(f"Multiple exceptions: {', '.join(map(str, errors))}")
    finally:
        del errors


async def create_connection(
    loop: Any,
    protocol_factory: Any,
    host: Any = None,
    port: Any = None,
    *,
    ssl: Any = None,
    family: int = 0,
    proto: int = 0,
    flags: int = 0,
    sock: Any = None,
    local_addr: Any = None,
    server_hostname: str | None = None,
    ssl_handshake_timeout: float | None = None,
    ssl_shutdown_timeout: float | None = None,
    happy_eyeballs_delay: float | None = None,
    interleave: int | None = None,
    all_errors: bool = False,
) -> tuple[Any, Any]:
    """Connects to a host and port, or adopts a connected socket. Gives the transport and the protocol."""
    if ssl and server_hostname is None and not (server_hostname := host):
        raise ValueError("You must set server_hostname when using ssl without a host")
    tls = tls_settings(ssl, False, server_hostname, ssl_handshake_timeout, ssl_shutdown_timeout)
    if host is None and port is None:
        if sock is None:
            raise ValueError("host and port was not specified and no sock specified")
        check_stream(sock)
    elif sock is not None:
        raise ValueError("host/port and sock can not be specified at the same time")
    else:
        wanted = family, socket.SOCK_STREAM, proto, flags
        targets = [*await resolve(loop, (host, port), *wanted)]
        sources = None if local_addr is None else await resolve(loop, local_addr, *wanted)
        if head_start := (happy_eyeballs_delay is not None if interleave is None else interleave):
            targets = _alternate_families(targets, head_start)
        sock = await _dial_any(loop, targets, sources, happy_eyeballs_delay, all_errors)
    return await _open(loop, sock, protocol_factory, tls)


async def create_unix_connection(
    loop: Any,
    protocol_factory: Any,
    path: Any = None,
    *,
    ssl: Any = None,
    sock: Any = None,
    server_hostname: str | None = None,
    ssl_handshake_timeout: float | None = None,
    ssl_shutdown_timeout: float | None = None,
) -> tuple[Any, Any]:
    """Like `create_connection`, for a path."""
    if ssl and server_hostname is None:
        raise ValueError("you have to pass server_hostname when using ssl")
    tls = tls_settings(ssl, False, server_hostname, ssl_handshake_timeout, ssl_shutdown_timeout)
    if path is None:
        if sock is None:
            raise ValueError("no path and sock were specified")
        check_stream(sock, socket.AF_UNIX)
    elif sock is not None:
        raise ValueError("path and sock can not be specified at the same time")
    else:
        sock = await _dial(loop, (socket.AF_UNIX, socket.SOCK_STREAM, 0, "", os.fspath(path)))
    return await _open(loop, sock, protocol_factory, tls)


async def connect_accepted_socket(
    loop: Any,
    protocol_factory: Any,
    sock: Any,
    *,
    ssl: Any = None,
    ssl_handshake_timeout: float | None = None,
    ssl_shutdown_timeout: float | None = None,
) -> tuple[Any, Any]:
    """Adopts the server's side of a connection. Gives the transport and the protocol."""
    check_stream(sock)
    tls = tls_settings(ssl, True, None, ssl_handshake_timeout, ssl_shutdown_timeout)
    return await _open(loop, sock, protocol_factory, tls)


async def start_tls(
    loop: Any,
    transport: Any,
    protocol: Any,
    sslcontext: Any,
    *,
    server_side: bool = False,
    server_hostname: str | None = None,
    ssl_handshake_timeout: float | None = None,
    ssl_shutdown_timeout: float | None = None,
) -> Any:
    """Puts TLS over a connection, and gives the transport that the protocol must use from now on."""
    from ssl import SSLContext

    from ._tls import TLSTransport

    if not isinstance(sslcontext, SSLContext):
        raise TypeError(f"sslcontext is expected to be an instance of ssl.SSLContext, got {sslcontext!r}")
    if not isinstance(transport, SocketTransport | TLSTransport):
        raise TypeError(f"transport {transport!r} is not supported by start_tls()")
    tls = tls_settings(sslcontext, server_side, server_hostname, ssl_handshake_timeout, ssl_shutdown_timeout)
    secure = tls.make_transport(loop, protocol, waiter := loop.create_future())
    secure.take_over(transport)
    await established(transport, waiter)
    return secure


async def _datagram_plans(loop: Any, local: Any, remote: Any, family: int, proto: int, flags: int) -> Any:
    """The entries to try, with the address to connect to, and the entries to bind to."""
    if family == socket.AF_UNIX or not (local or remote):
        if not family:
            raise ValueError("unexpected address family")
        if not all(isinstance(it, str | None) for it in (local, remote)):
            raise TypeError("string is expected")
        if local:
            remove_stale_socket(local)
        return [(family, socket.SOCK_DGRAM, proto, "", remote)], local and [(family, 0, 0, "", local)]
    if not all(it is None or (isinstance(it, tuple) and len(it) == 2) for it in (local, remote)):
        raise TypeError("2-tuple is expected")
    sources = local and await resolve(loop, local, family, socket.SOCK_DGRAM, proto, flags)
    if remote is None:
        return [(*it[:4], None) for it in sources], sources
    return await resolve(loop, remote, family, socket.SOCK_DGRAM, proto, flags), sources


async def create_datagram_endpoint(
    loop: Any,
    protocol_factory: Any,
    local_addr: Any = None,
    remote_addr: Any = None,
    *,
    family: int = 0,
    proto: int = 0,
    flags: int = 0,
    reuse_port: bool | None = None,
    allow_broadcast: bool | None = None,
    sock: Any = None,
) -> tuple[Any, Any]:
    """Makes a datagram socket, or adopts one. Gives the transport and the protocol."""
    address = None
    if sock is not None:
        if sock.type == socket.SOCK_STREAM:
            raise ValueError(f"A datagram socket was expected, got {sock!r}")
        if any((local_addr, remote_addr, family, proto, flags, reuse_port, allow_broadcast)):
            raise ValueError("socket modifier keyword arguments can not be used when sock is specified.")
        sock.setblocking(False)
    else:
        targets, sources = await _datagram_plans(loop, local_addr, remote_addr, family, proto, flags)
        options = [socket.SO_REUSEPORT] * bool(reuse_port) + [socket.SO_BROADCAST] * bool(allow_broadcast)
        for target in targets:
            try:
                address = target[4]
                sock = await _dial(
                    loop, (*target[:4], None if allow_broadcast else address), sources, options
                )
                break
            except OSError:
                if target is targets[-1]:
                    raise
    protocol, waiter = protocol_factory(), loop.create_future()
    await established(transport := DatagramSocketTransport(loop, sock, protocol, address, waiter), waiter)
    return transport, protocol
