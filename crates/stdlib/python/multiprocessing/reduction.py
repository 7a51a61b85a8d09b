"""Pickling for another process, to which descriptors can go too."""

import copyreg
import io
import os
import pickle
import socket
import threading
from _multiprocessing import Owned

from . import context, process, util

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_travel = threading.local()
# The descriptors that came with this process, in the order in which they were pickled.
arrived: list[int] = []


class ForkingPickler(pickle.Pickler):
    """A pickler that also knows the classes given to `register`."""

    _reducers: dict[type, Any] = {}  # noqa: RUF012
    loads = staticmethod(pickle.loads)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.dispatch_table = {**copyreg.dispatch_table, **self._reducers}

    @classmethod
    def register(cls, type: type, reduce: Any) -> None:
        cls._reducers[type] = reduce

    @classmethod
    def dumps(cls, obj: Any, protocol: int | None = None) -> bytes:
        cls(file := io.BytesIO(), protocol).dump(obj)
        return file.getvalue()


register = ForkingPickler.register


def dump(obj: Any, file: Any, protocol: int | None = None) -> None:
    ForkingPickler(file, protocol).dump(obj)


def departure() -> list[int] | None:
    return getattr(_travel, "fds", None)


def pack(*objects: Any) -> tuple[bytes, list[int]]:
    """Pickles things in turn for a new process, and lists the descriptors that it must get with them."""
    earlier, _travel.fds = departure(), []
    try:
        return b"".join(map(ForkingPickler.dumps, objects)), _travel.fds
    finally:
        _travel.fds = earlier


def send_handle(connection: Any, handle: int, destination_pid: object = None) -> None:
    """Sends a descriptor over a connection that is a Unix socket."""
    with socket.fromfd(connection.fileno(), socket.AF_UNIX, socket.SOCK_STREAM) as channel:
        socket.send_fds(channel, [b"."], [handle])


def recv_handle(connection: Any) -> int:
    """Takes what `send_handle` sent."""
    with socket.fromfd(connection.fileno(), socket.AF_UNIX, socket.SOCK_STREAM) as channel:
        for fd in socket.recv_fds(channel, 1, 1, socket.MSG_CMSG_CLOEXEC)[1]:
            return fd
    raise EOFError


class _Counter:
    """Holds copies of descriptors until the running processes that they were sent to come for them."""

    _current: _Counter | None = None

    def __init__(self) -> None:
        from .connection import Listener

        self.held: dict[bytes, Owned] = {}
        self.listener = Listener(authkey=process.current_process().authkey, backlog=128)
        util.register_after_fork(self, _Counter._abandon)
        threading.Thread(target=self._serve, daemon=True).start()

    def _abandon(self) -> None:
        self.held.clear()
        self.listener.close()
        _Counter._current = None

    def _serve(self) -> None:
        while True:
            try:
                with self.listener.accept() as caller:
                    wanted = self.held.pop(caller.recv_bytes())
                    send_handle(caller, wanted.fd)
                    del wanted
            except EOFError, ConnectionError, KeyError, context.AuthenticationError:
                pass

    @classmethod
    def deposit(cls, fd: int) -> tuple[Any, bytes]:
        counter = cls._current = cls._current or cls()
        counter.held[ticket := os.urandom(16)] = Owned(os.dup(fd))
        return counter.listener.address, ticket


class DupFd:
    """Stands for a descriptor in a pickle. In the other process, `detach` gives it, once."""

    def __init__(self, fd: int) -> None:
        if (fds := departure()) is None:
            self._place: Any = _Counter.deposit(fd)
        else:
            self._place = len(fds)
            fds.append(fd)

    def detach(self) -> int:
        if isinstance(self._place, int):
            return arrived[self._place]
        from .connection import Client

        address, ticket = self._place
        with Client(address, authkey=process.current_process().authkey) as counter:
            counter.send_bytes(ticket)
            return recv_handle(counter)


def rebuild(kind: Any, fd: DupFd, *details: Any) -> Any:
    return kind(fd.detach(), *details)


def _socket(fd: int, *kind: int) -> socket.socket:
    return socket.socket(*kind, fileno=fd)  # type: ignore[misc]


def _reduce_socket(it: socket.socket) -> Any:
    """dill imports this."""
    return rebuild, (_socket, DupFd(it.fileno()), it.family, it.type, it.proto)


register(Owned, lambda file: (rebuild, (Owned, DupFd(file.fd))))
register(socket.socket, _reduce_socket)
