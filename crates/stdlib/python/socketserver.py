"""Servers that hand each connection or datagram to a handler, in turn or in a thread or process."""

import os
import selectors
import socket
import sys
import threading
from io import BufferedIOBase, BytesIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BaseRequestHandler", "BaseServer", "DatagramRequestHandler", "ForkingMixIn", "ForkingTCPServer",
    "ForkingUDPServer", "ForkingUnixDatagramServer", "ForkingUnixStreamServer", "StreamRequestHandler",
    "TCPServer", "ThreadingMixIn", "ThreadingTCPServer", "ThreadingUDPServer", "ThreadingUnixDatagramServer",
    "ThreadingUnixStreamServer", "UDPServer", "UnixDatagramServer", "UnixStreamServer",
]  # fmt: skip

_ServerSelector = selectors.PollSelector


class BaseServer:
    """The loop. A subclass supplies `fileno` and `get_request`."""

    timeout: float | None = None

    def __init__(self, server_address: Any, RequestHandlerClass: Any) -> None:
        self.server_address, self.RequestHandlerClass = server_address, RequestHandlerClass
        self.__is_shut_down, self.__shutdown_request = threading.Event(), False

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *args: object) -> None:
        self.server_close()

    def __watch(self: Any) -> Any:
        selector = _ServerSelector()
        selector.register(self, selectors.EVENT_READ)
        return selector

    def serve_forever(self, poll_interval: float = 0.5) -> None:
        """Handles requests until `shutdown`, which it looks for at each interval."""
        self.__is_shut_down.clear()
        try:
            with self.__watch() as selector:
                while not self.__shutdown_request:
                    is_ready = selector.select(poll_interval)
                    if not self.__shutdown_request:
                        if is_ready:
                            self._handle_request_noblock()
                        self.service_actions()
        finally:
            self.__shutdown_request = False
            self.__is_shut_down.set()

    def shutdown(self) -> None:
        """Stops `serve_forever`, which must be running in another thread, and waits for it."""
        self.__shutdown_request = True
        self.__is_shut_down.wait()

    def handle_request(self: Any) -> None:
        """Handles one request, or calls `handle_timeout`."""
        limits = [it for it in (self.socket.gettimeout(), self.timeout) if it is not None]
        with self.__watch() as selector:
            is_ready = selector.select(min(limits, default=None))
        self._handle_request_noblock() if is_ready else self.handle_timeout()

    def _handle_request_noblock(self: Any) -> None:
        try:
            request, client = self.get_request()
        except OSError:
            return
        is_passed_on = False
        try:
            if self.verify_request(request, client):
                try:
                    self.process_request(request, client)
                    is_passed_on = True
                except Exception:  # noqa: BLE001
                    self.handle_error(request, client)
        finally:
            if not is_passed_on:
                self.shutdown_request(request)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        """Whether to serve a request."""
        return True

    def process_request(self, request: Any, client_address: Any) -> None:
        """Serves a request and ends it."""
        self.finish_request(request, client_address)
        self.shutdown_request(request)

    def finish_request(self, request: Any, client_address: Any) -> None:
        """Makes a handler, which does the work."""
        self.RequestHandlerClass(request, client_address, self)

    def shutdown_request(self, request: Any) -> None:
        """Ends a request."""
        self.close_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Reports the exception that a handler raised."""
        import traceback

        rule = "-" * 40
        heading = f"Exception occurred during processing of request from {client_address}"
        sys.stderr.write(f"{rule}\n{heading}\n{traceback.format_exc()}{rule}\n")

    def close_request(self, request: Any) -> None:
        """Frees what a request holds."""

    def server_activate(self) -> None:
        """Starts to accept requests."""

    def server_close(self) -> None:
        """Frees what the server holds."""

    def service_actions(self) -> None:
        """Called at each turn of `serve_forever`."""

    def handle_timeout(self) -> None:
        """Called when `handle_request` has waited in vain."""


class TCPServer(BaseServer):
    """Each request is a connection."""

    address_family, socket_type = socket.AF_INET, socket.SOCK_STREAM
    allow_reuse_address = allow_reuse_port = False
    request_queue_size = 5

    def __init__(self, server_address: Any, RequestHandlerClass: Any, bind_and_activate: bool = True) -> None:
        BaseServer.__init__(self, server_address, RequestHandlerClass)
        self.socket: Any = socket.socket(self.address_family, self.socket_type)
        try:
            if bind_and_activate:
                self.server_bind()
                self.server_activate()
        except BaseException:
            self.server_close()
            raise

    def server_bind(self) -> None:
        """Binds the socket, and notes the address that it got."""
        shares_port = self.allow_reuse_port and self.address_family in (socket.AF_INET, socket.AF_INET6)
        for option, is_wanted in (
            (socket.SO_REUSEADDR, self.allow_reuse_address),
            (socket.SO_REUSEPORT, shares_port),
        ):
            if is_wanted:
                self.socket.setsockopt(socket.SOL_SOCKET, option, 1)
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def server_activate(self) -> None:
        self.socket.listen(self.request_queue_size)

    def server_close(self) -> None:
        self.socket.close()

    def fileno(self) -> Any:
        """The socket's descriptor."""
        return self.socket.fileno()

    def get_request(self) -> Any:
        """The next request and its client's address."""
        return self.socket.accept()

    def shutdown_request(self, request: Any) -> None:
        try:
            request.shutdown(socket.SHUT_WR)
        except OSError:
            pass  # The client has gone already.
        self.close_request(request)

    def close_request(self, request: Any) -> None:
        request.close()


class UDPServer(TCPServer):
    """Each request is a datagram and the socket to answer through."""

    socket_type, max_packet_size = socket.SOCK_DGRAM, 8192
    server_activate = BaseServer.server_activate
    shutdown_request, close_request = BaseServer.shutdown_request, BaseServer.close_request

    def get_request(self) -> Any:
        data, client = self.socket.recvfrom(self.max_packet_size)
        return (data, self.socket), client


def _serve_apart(server: Any, request: Any, client: Any) -> bool:
    """Serves a request in a thread or process of its own. Returns whether that went well."""
    try:
        server.finish_request(request, client)
        return True
    except Exception:  # noqa: BLE001
        server.handle_error(request, client)
        return False
    finally:
        server.shutdown_request(request)


class ThreadingMixIn:
    """Serves each request in a new thread."""

    daemon_threads, block_on_close = False, True
    _threads: Any = ()

    def process_request_thread(self, request: Any, client_address: Any) -> None:
        """What the thread runs."""
        _serve_apart(self, request, client_address)

    def process_request(self, request: Any, client_address: Any) -> None:
        """Starts the thread."""
        thread = threading.Thread(target=self.process_request_thread, args=(request, client_address))
        thread.daemon = self.daemon_threads
        if self.block_on_close and not thread.daemon:
            self._threads = [it for it in self._threads if it.is_alive()] + [thread]
        thread.start()

    def server_close(self) -> None:
        """Also waits for the threads, if `block_on_close` is true."""
        super().server_close()  # type: ignore[misc]
        threads, self._threads = self._threads, ()
        for thread in threads:
            if thread.is_alive():
                thread.join()


class ForkingMixIn:
    """Serves each request in a new process."""

    timeout: float | None = 300
    max_children, block_on_close = 40, True
    active_children: Any = None

    def _reap(self, pid: int, options: int) -> None:
        try:
            self.active_children.discard(os.waitpid(pid, options)[0])
        except ChildProcessError:
            self.active_children -= self.active_children if pid == -1 else {pid}

    def collect_children(self, *, blocking: bool = False) -> None:
        """Waits for the processes that have ended, and for more while there are too many."""
        while self.active_children and len(self.active_children) >= self.max_children:
            self._reap(-1, 0)
        for pid in list(self.active_children or ()):
            self._reap(pid, 0 if blocking else os.WNOHANG)

    def service_actions(self) -> None:
        """Collects the processes that have ended."""
        self.collect_children()

    handle_timeout = service_actions

    def process_request(self: Any, request: Any, client_address: Any) -> None:
        """Starts the process."""
        if pid := os.fork():
            self.active_children = {*(self.active_children or ()), pid}
            self.close_request(request)
            return
        went_well = False
        try:
            went_well = _serve_apart(self, request, client_address)
        finally:
            os._exit(not went_well)

    def server_close(self) -> None:
        """Also waits for the processes, if `block_on_close` is true."""
        super().server_close()  # type: ignore[misc]
        self.collect_children(blocking=self.block_on_close)


class UnixStreamServer(TCPServer):
    """A server of connections at a path."""

    address_family = socket.AF_UNIX


class UnixDatagramServer(UDPServer):
    """A server of datagrams at a path."""

    address_family = socket.AF_UNIX


def _mixed(mixin: type) -> Any:
    kinds = TCPServer, UDPServer, UnixStreamServer, UnixDatagramServer
    return (type(mixin.__name__.removesuffix("MixIn") + it.__name__, (mixin, it), {}) for it in kinds)


ForkingTCPServer, ForkingUDPServer, ForkingUnixStreamServer, ForkingUnixDatagramServer = _mixed(ForkingMixIn)
ThreadingTCPServer, ThreadingUDPServer, ThreadingUnixStreamServer, ThreadingUnixDatagramServer = _mixed(
    ThreadingMixIn
)


class BaseRequestHandler:
    """Serves one request as it is made. A subclass supplies `handle`."""

    def __init__(self, request: Any, client_address: Any, server: Any) -> None:
        self.request, self.client_address, self.server = request, client_address, server
        self.setup()
        try:
            self.handle()
        finally:
            self.finish()

    def setup(self) -> None:
        """Called before `handle`."""

    def handle(self) -> None:
        """Does the work."""

    def finish(self) -> None:
        """Called after `handle`, even if that fails."""


class _SocketWriter(BufferedIOBase):
    """Sends the whole of each write at once."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._connection.sendall(data)
        return memoryview(data).nbytes

    def fileno(self) -> Any:
        return self._connection.fileno()


class StreamRequestHandler(BaseRequestHandler):
    """Gives the connection as the files `rfile` and `wfile`."""

    rbufsize, wbufsize = -1, 0
    timeout: float | None = None
    disable_nagle_algorithm = False

    def setup(self) -> None:
        self.connection = connection = self.request
        if self.timeout is not None:
            connection.settimeout(self.timeout)
        if self.disable_nagle_algorithm:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.rfile = connection.makefile("rb", self.rbufsize)
        self.wfile = connection.makefile("wb", self.wbufsize) if self.wbufsize else _SocketWriter(connection)

    def finish(self) -> None:
        try:
            self.wfile.close()
        except OSError:
            pass  # The client has gone already.
        self.rfile.close()


class DatagramRequestHandler(BaseRequestHandler):
    """Gives the datagram as `rfile`, and answers with what is written to `wfile`."""

    def setup(self) -> None:
        self.packet, self.socket = self.request
        self.rfile, self.wfile = BytesIO(self.packet), BytesIO()

    def finish(self) -> None:
        self.socket.sendto(self.wfile.getvalue(), self.client_address)
